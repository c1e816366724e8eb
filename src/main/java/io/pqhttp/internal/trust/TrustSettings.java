package io.pqhttp.internal.trust;

import java.nio.ByteBuffer;

/** What the settings after an OpenSSL {@code TRUSTED CERTIFICATE} say of its use for TLS servers. */
enum TrustSettings {
    SERVERS,
    OTHER_USES,
    REJECTED;

    private static final int OID = 0x06;
    private static final int REJECTED_USES = 0xa0;
    private static final byte[] SERVER_AUTH = {0x2b, 6, 1, 5, 5, 7, 3, 1};
    private static final byte[] ANY_USE = {0x55, 0x1d, 0x25, 0};

    /**
     * The settings are an optional sequence, which starts with an optional list of trusted uses and one of rejected.
     */
    static TrustSettings read(ByteBuffer in) throws Der.MalformedException {
        if (!in.hasRemaining()) {
            return SERVERS;
        }
        ByteBuffer settings = Der.content(in, Der.SEQUENCE);
        boolean trusted = !Der.startsWith(settings, Der.SEQUENCE) || namesServers(Der.content(settings, Der.SEQUENCE));
        if (Der.startsWith(settings, REJECTED_USES) && namesServers(Der.content(settings, REJECTED_USES))) {
            return REJECTED;
        }
        return trusted ? SERVERS : OTHER_USES;
    }

    private static boolean namesServers(ByteBuffer uses) throws Der.MalformedException {
        while (uses.hasRemaining()) {
            ByteBuffer use = Der.content(uses, OID);
            if (use.equals(ByteBuffer.wrap(SERVER_AUTH)) || use.equals(ByteBuffer.wrap(ANY_USE))) {
                return true;
            }
        }
        return false;
    }
}
