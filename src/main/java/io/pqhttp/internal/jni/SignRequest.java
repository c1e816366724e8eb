package io.pqhttp.internal.jni;

import java.util.List;

/**
 * What a paused handshake wants from the client's private key.
 *
 * @param issuers the DER names of the CAs that the server accepts
 */
@SuppressWarnings("ArrayRecordComponent")
public record SignRequest(Kind kind, byte[] input, List<byte[]> issuers) {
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
