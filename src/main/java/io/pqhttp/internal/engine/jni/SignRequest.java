package io.pqhttp.internal.engine.jni;

import io.pqhttp.internal.trust.Identity;
import java.security.GeneralSecurityException;
import java.security.Signature;
import java.util.List;

/**
 * What a paused handshake wants from the client's private key.
 *
 * @param issuers the DER names of the CAs that the server accepts
 */
@SuppressWarnings("ArrayRecordComponent")
public record SignRequest(Kind kind, byte[] input, List<byte[]> issuers) {
    byte[] signBy(Identity identity) throws GeneralSecurityException {
        if (kind == Kind.RSA_RAW) {
            return identity.applyRsa(input);
        }
        Signature signature = identity.signer(kind == Kind.ECDSA ? "NONEwithECDSA" : "NONEwithRSA");
        signature.update(input);
        return signature.sign();
    }

    /** As pq_sign_kind. */
    public enum Kind {
        ECDSA,
        RSA_PKCS1,
        RSA_RAW;

        static Kind of(int code) {
            return code == 0 ? ECDSA : code == 1 ? RSA_PKCS1 : RSA_RAW;
        }
    }
}
