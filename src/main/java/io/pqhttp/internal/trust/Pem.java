package io.pqhttp.internal.trust;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.cert.CertificateException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Certificates in PEM form (RFC 7468), as people save them: whatever stands around the blocks is passed over. */
public final class Pem {
    private static final String BEGIN = "-----BEGIN ";
    private static final String END = "-----END ";
    private static final String DASHES = "-----";

    private Pem() {}

    /** PEM is ASCII, so with the NULs gone UTF-16 and UTF-32 read like any other encoding. */
    private static String text(byte[] file) {
        return new String(file, StandardCharsets.ISO_8859_1).replace("\0", "");
    }

    static boolean isPem(byte[] file) {
        return text(file).contains(BEGIN);
    }

    /**
     * The DER of each certificate that may be trusted for servers. A block that is damaged is an error that names its
     * line.
     */
    public static List<byte[]> certificates(byte[] file) throws CertificateException {
        String text = text(file);
        List<byte[]> found = new ArrayList<>();
        Set<ByteBuffer> rejected = new HashSet<>();
        int previousEnd = 0;
        for (int begin = text.indexOf(BEGIN); begin >= 0; begin = text.indexOf(BEGIN, begin + 1)) {
            String label = label(text, begin);
            if (isCommentedOut(text, begin) || !label.endsWith("CERTIFICATE")) {
                continue;
            }
            requireNoStrayEnd(text, previousEnd, begin);
            int start = begin + BEGIN.length() + label.length() + DASHES.length();
            int end = text.indexOf(DASHES, start);
            if (end < 0 || !text.startsWith(END + label, end)) {
                throw damaged(text, begin, "has no END line");
            }
            try {
                ByteBuffer block = ByteBuffer.wrap(decode(text, begin, text.substring(start, end)));
                ByteBuffer certificate = Der.element(block, Der.SEQUENCE);
                TrustSettings settings =
                        label.startsWith("TRUSTED") ? TrustSettings.read(block) : TrustSettings.SERVERS;
                if (block.hasRemaining()) {
                    throw damaged(text, begin, "has bytes after its end");
                }
                if (settings == TrustSettings.SERVERS) {
                    found.add(Arrays.copyOf(block.array(), certificate.limit()));
                } else if (settings == TrustSettings.REJECTED) {
                    rejected.add(certificate);
                }
            } catch (Der.MalformedException e) {
                throw damaged(text, begin, "is cut short or has lines missing");
            }
            previousEnd = end + END.length();
        }
        requireNoStrayEnd(text, previousEnd, text.length());
        String lastLine = text.substring(text.lastIndexOf('\n') + 1);
        if (lastLine.length() > DASHES.length() && (BEGIN + "CERTIFICATE" + DASHES).startsWith(lastLine)) {
            throw damaged(text, text.length(), "is cut short");
        }
        for (ByteBuffer certificate : rejected) {
            found.removeIf(der -> ByteBuffer.wrap(der).equals(certificate));
        }
        return found;
    }

    private static String label(String text, int begin) {
        int end = text.indexOf(DASHES, begin + BEGIN.length());
        String label = end < 0 ? "" : text.substring(begin + BEGIN.length(), end);
        return label.indexOf('\n') < 0 ? label : "";
    }

    private static boolean isCommentedOut(String text, int position) {
        int before = position;
        while (before > 0 && (text.charAt(before - 1) == ' ' || text.charAt(before - 1) == '\t')) {
            before--;
        }
        return before > 0 && text.charAt(before - 1) == '#';
    }

    private static void requireNoStrayEnd(String text, int from, int to) throws CertificateException {
        String marker = END + "CERTIFICATE" + DASHES;
        for (int end = text.indexOf(marker, from); end >= 0 && end < to; end = text.indexOf(marker, end + 1)) {
            if (!isCommentedOut(text, end)) {
                throw damaged(text, end, "has no BEGIN line");
            }
        }
    }

    private static byte[] decode(String text, int begin, String body) throws CertificateException {
        // A value pasted from JSON or a properties file still has its line breaks escaped.
        String unescaped = body.replace("\\n", "").replace("\\r", "");
        StringBuilder base64 = new StringBuilder(unescaped.length());
        for (int i = 0; i < unescaped.length(); i++) {
            char c = unescaped.charAt(i);
            // Past ASCII there are only no-break spaces and byte order marks; the length check catches anything else.
            if (c > ' ' && c < 0x80) {
                base64.append(c);
            }
        }
        try {
            return Base64.getDecoder().decode(base64.toString());
        } catch (IllegalArgumentException e) {
            throw damaged(text, begin, "is not valid base64");
        }
    }

    private static CertificateException damaged(String text, int position, String problem) {
        long line = (text.substring(0, position) + "x").lines().count();
        return new CertificateException("the certificate at line " + line + " " + problem);
    }

    static String encode(byte[] der) {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return BEGIN + "CERTIFICATE" + DASHES + "\n" + body + "\n" + END + "CERTIFICATE" + DASHES + "\n";
    }
}
