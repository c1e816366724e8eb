package io.pqhttp.internal.engine.portable;

import java.io.IOException;
import java.security.Provider;

/** The optional dependencies of the portable engine. It names their classes only in strings. */
public final class PortableLibraries {
    public static final String TLS = "org.bouncycastle:bctls-jdk18on:1.87";

    private static final String TLS_CLASS = "org.bouncycastle.tls.TlsClientProtocol";
    private static final String BCPROV_CLASS = "org.bouncycastle.crypto.Digest";
    private static final String BCUTIL_CLASS = "org.bouncycastle.asn1.oiw.OIWObjectIdentifiers";
    private static final String[] HTTP2_CLASSES = {
        "io.netty.handler.codec.http2.Http2FrameReader",
        "io.netty.handler.codec.Headers",
        "io.netty.channel.Channel",
        "io.netty.buffer.ByteBuf",
        "io.netty.util.AsciiString"
    };

    private PortableLibraries() {}

    public static boolean hasTls() {
        try {
            find(TLS_CLASS);
            return true;
        } catch (ClassNotFoundException | LinkageError e) {
            return false;
        }
    }

    /** An older bctls, or an older bcprov that another library brought, would fail only in a handshake. */
    static void loadTls() throws IOException {
        try {
            find(TLS_CLASS);
            find(BCPROV_CLASS);
            find(BCUTIL_CLASS);
        } catch (ClassNotFoundException e) {
            throw new IOException("add the dependency " + TLS + ", with the bcprov and bcutil that it brings", e);
        }
        try {
            find("org.bouncycastle.tls.crypto.impl.bc.BcTlsMLDSASigner");
            find("org.bouncycastle.crypto.signers.MLDSASigner");
        } catch (ClassNotFoundException | LinkageError e) {
            throw new IOException(
                    "an older BouncyCastle is on the class path. It needs " + TLS
                            + " or later, with bcprov and bcutil of the same version",
                    e);
        }
    }

    /** Throws {@link IllegalStateException} unless Netty's codec is there. */
    static void requireHttp2() {
        try {
            for (String name : HTTP2_CLASSES) {
                find(name);
            }
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(
                    "For HTTP/2 on pqhttp's portable engine, add the dependency io.netty:netty-codec-http2,"
                            + " 4.1.94.Final or later",
                    e);
        }
    }

    /** The jars' manifests do not have it where {@link Package} looks. The provider is not registered. */
    static String version() {
        try {
            Class<?> provider = find("org.bouncycastle.jce.provider.BouncyCastleProvider");
            return ((Provider) provider.getConstructor().newInstance()).getVersionStr();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("BouncyCastle's version cannot be read", e);
        }
    }

    private static Class<?> find(String name) throws ClassNotFoundException {
        Class<?> found = Class.forName(name, false, PortableLibraries.class.getClassLoader());
        PortableLibraries.class.getModule().addReads(found.getModule());
        return found;
    }
}
