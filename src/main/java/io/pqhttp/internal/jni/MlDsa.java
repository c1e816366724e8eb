package io.pqhttp.internal.jni;

import java.security.SignatureException;

/** AWS-LC's ML-DSA, for a JDK that has none. */
public final class MlDsa {
    private MlDsa() {}

    /** Checks the signature and nothing else. Both are DER, and the key is a SubjectPublicKeyInfo. */
    public static void verifyCertificate(byte[] certificate, byte[] issuerKey) throws SignatureException {
        Engine.CURRENT.require();
        String[] failure = new String[1];
        if (!Native.certificateVerify(certificate, issuerKey, failure)) {
            throw new SignatureException(failure[0]);
        }
    }
}
