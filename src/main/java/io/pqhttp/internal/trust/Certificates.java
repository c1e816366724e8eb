package io.pqhttp.internal.trust;

import io.pqhttp.internal.base.Text;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Reads certificates and their fields. */
final class Certificates {
    /** Types of subject alternative name (RFC 5280 section 4.2.1.6). */
    static final int DNS_NAME = 2;

    static final int IP_ADDRESS = 7;

    private Certificates() {}

    static List<X509Certificate> parse(List<byte[]> encoded) throws CertificateException {
        CertificateFactory factory = CertificateFactory.getInstance("X.509");
        List<X509Certificate> parsed = new ArrayList<>();
        for (byte[] der : encoded) {
            try {
                parsed.add((X509Certificate) factory.generateCertificate(new ByteArrayInputStream(der)));
            } catch (CertificateException e) {
                throw new CertificateException(
                        "certificate number " + (parsed.size() + 1) + " cannot be parsed: "
                                + Text.escape(String.valueOf(e.getMessage())),
                        e);
            }
        }
        return List.copyOf(parsed);
    }

    static List<String> alternativeNames(X509Certificate certificate, int type) throws CertificateParsingException {
        Collection<List<?>> all = certificate.getSubjectAlternativeNames();
        List<String> names = new ArrayList<>();
        if (all != null) {
            for (List<?> name : all) {
                if (name.get(0).equals(type)) {
                    names.add((String) name.get(1));
                }
            }
        }
        return names;
    }
}
