package io.pqhttp.internal.tls;

import java.nio.ByteBuffer;

/**
 * A number for a distinguished name that takes no parsing by the JDK. Names that the JDK finds equal, whatever their
 * case, spaces, order and string types, have the same number, unless one has {@link #UNKNOWN}.
 */
final class NameDigest {
    /** For a name that is not ASCII, which the JDK normalizes, or that cannot be read. */
    static final int UNKNOWN = -1;

    private static final int VERSION = 0xa0;
    /** After the version come the serial number, the signature algorithm, the issuer, the validity and the subject. */
    private static final int FIELDS_BEFORE_ISSUER = 2;

    private static final int FIELDS_BEFORE_SUBJECT = 4;

    private NameDigest() {}

    static int ofIssuer(byte[] certificate) {
        return of(certificate, FIELDS_BEFORE_ISSUER);
    }

    static int ofSubject(byte[] certificate) {
        return of(certificate, FIELDS_BEFORE_SUBJECT);
    }

    private static int of(byte[] certificate, int fieldsBefore) {
        try {
            ByteBuffer fields = Der.content(Der.content(ByteBuffer.wrap(certificate), Der.SEQUENCE), Der.SEQUENCE);
            for (int i = Der.startsWith(fields, VERSION) ? -1 : 0; i < fieldsBefore; i++) {
                Der.content(fields);
            }
            return of(Der.content(fields, Der.SEQUENCE));
        } catch (Der.MalformedException e) {
            return UNKNOWN;
        }
    }

    /** A name is a sequence of sets of attributes, each a type and a value. */
    private static int of(ByteBuffer name) throws Der.MalformedException {
        int sum = 0;
        while (name.hasRemaining()) {
            for (ByteBuffer set = Der.content(name); set.hasRemaining(); ) {
                ByteBuffer attribute = Der.content(set, Der.SEQUENCE);
                Der.content(attribute);
                for (ByteBuffer value = Der.content(attribute); value.hasRemaining(); ) {
                    byte character = value.get();
                    if (character < 0) {
                        return UNKNOWN;
                    }
                    sum += character > ' ' ? Character.toLowerCase((char) character) : 0;
                }
            }
        }
        return sum;
    }
}
