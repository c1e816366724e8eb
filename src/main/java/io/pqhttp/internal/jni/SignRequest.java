package io.pqhttp.internal.jni;

import java.util.List;

/**
 * What a paused handshake wants from the client's private key.
 *
 * @param issuers the DER names of the CAs that the server accepts
 */
@SuppressWarnings("ArrayRecordComponent")
public record SignRequest(Kind kind, byte[] input, List<byte[]> issuers) {
    /** In the order of pq_sign_kind. */
    public enum Kind {
        ECDSA,
        RSA_PKCS1,
        RSA_RAW
    }
}
