package io.pqhttp.internal.tls;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lists the certificates of a store like cacerts, which opens with no password, without parsing them. So building a
 * client does not wait while a fresh JVM parses some 150, and a verdict parses the few that it needs.
 */
final class Cacerts {
    private static final int JKS_MAGIC = 0xfeedfeed;
    private static final int JKS_VERSION = 2;
    private static final int JKS_TRUSTED_ENTRY = 2;
    private static final int JKS_DIGEST_BYTES = 20;

    /** Object identifiers in DER: x509Certificate and encryptedData of PKCS #12, and the JDK's trustedKeyUsage. */
    private static final String CERTIFICATE =
            latin1(0x06, 0x0a, 0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 0x01, 0x09, 0x16, 0x01);

    private static final String ENCRYPTED = latin1(0x06, 0x09, 0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 0x01, 0x07, 0x06);
    private static final String TRUSTED =
            latin1(0x06, 0x0c, 0x60, 0x86, 0x48, 0x01, 0x86, 0xf9, 0x66, 0xad, 0xca, 0x7b, 0x01, 0x01);

    private Cacerts() {}

    /** Null for any other file, which is then KeyStore's to read or to refuse. */
    static @Nullable List<byte[]> certificates(byte[] file) {
        try {
            List<byte[]> found = file.length > 0 && file[0] == 0x30 ? fromPkcs12(file) : fromJks(file);
            return found == null || found.isEmpty() ? null : found;
        } catch (IOException | IndexOutOfBoundsException | IllegalArgumentException notOfThatKind) {
            return null;
        }
    }

    private static @Nullable List<byte[]> fromJks(byte[] file) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(file));
        if (in.readInt() != JKS_MAGIC || in.readInt() != JKS_VERSION) {
            return null;
        }
        List<byte[]> found = new ArrayList<>();
        for (int entries = in.readInt(); entries > 0; entries--) {
            if (in.readInt() != JKS_TRUSTED_ENTRY) {
                return null;
            }
            // The alias and the date, then the certificate's type.
            in.skipNBytes(in.readUnsignedShort() + (long) Long.BYTES);
            in.skipNBytes(in.readUnsignedShort());
            found.add(in.readNBytes(in.readInt()));
        }
        return in.available() == JKS_DIGEST_BYTES ? found : null;
    }

    /** Each bag is the identifier, then [0] and an octet string around the certificate, then its attributes. */
    private static @Nullable List<byte[]> fromPkcs12(byte[] file) {
        String text = new String(file, StandardCharsets.ISO_8859_1);
        if (text.contains(ENCRYPTED) || endOf(file, 0) != file.length) {
            return null;
        }
        List<byte[]> found = new ArrayList<>();
        for (int bag = text.indexOf(CERTIFICATE); bag >= 0; ) {
            int octets = contentOf(file, bag + CERTIFICATE.length());
            int end = endOf(file, octets);
            int trusted = text.indexOf(TRUSTED, end);
            if (file[end] != 0x31 || trusted < 0 || trusted > endOf(file, end)) {
                return null;
            }
            found.add(Arrays.copyOfRange(file, contentOf(file, octets), end));
            bag = text.indexOf(CERTIFICATE, endOf(file, end));
        }
        return found;
    }

    private static int contentOf(byte[] der, int element) {
        return element + 2 + (der[element + 1] < 0 ? der[element + 1] & 0x7f : 0);
    }

    private static int endOf(byte[] der, int element) {
        int content = contentOf(der, element);
        if (content > element + 5) {
            throw new IllegalArgumentException();
        }
        int length = Math.max(der[element + 1], 0);
        for (int i = element + 2; i < content; i++) {
            length = length << 8 | (der[i] & 0xff);
        }
        return content + length;
    }

    private static String latin1(int... bytes) {
        return new String(bytes, 0, bytes.length);
    }
}
