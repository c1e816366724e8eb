package io.pqhttp.internal.engine.jni;

import org.jspecify.annotations.Nullable;

/** nghttp2's decoder for the Huffman code of RFC 7541, which QPACK shares. */
public final class Huffman {
    private Huffman() {}

    /** Null if the bytes are not such a code. */
    public static byte @Nullable [] decode(byte[] coded) {
        TlsLibrary.CURRENT.require();
        return Native.huffmanDecode(coded);
    }
}
