package io.pqhttp.internal.jni;

import java.security.cert.CertificateException;
import java.util.List;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/** Trusted certificates in AWS-LC. Verdicts hold the read lock, so that closing cannot race one. */
public final class Anchors implements AutoCloseable {
    private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
    private final int firstUnusable;
    private long handle;

    public Anchors(List<byte[]> certificates) throws NativeException {
        Engine.CURRENT.require();
        String[] failure = new String[1];
        int[] position = new int[1];
        handle = NativeException.requireMade(Native.trustNew(Bytes.join(certificates), position, failure), failure);
        firstUnusable = position[0];
    }

    /** The position, from 1, of the first certificate that could not be parsed, or 0. */
    public int firstUnusable() {
        return firstUnusable;
    }

    /** Checks the path and the host, and returns when that verdict ends, in seconds since 1970. */
    public long verify(byte[] chain, String host, byte @Nullable [] ip, long nowSeconds) throws CertificateException {
        lock.readLock().lock();
        try {
            if (handle == 0) {
                throw new CertificateException("the trust store is closed");
            }
            return verdict(handle, chain, host, ip, nowSeconds);
        } finally {
            lock.readLock().unlock();
        }
    }

    /** Checks the host alone, and returns when the leaf expires. */
    public static long verifyHost(byte[] chain, String host, byte @Nullable [] ip) throws CertificateException {
        return verdict(0, chain, host, ip, 0);
    }

    private static long verdict(long trust, byte[] chain, String host, byte @Nullable [] ip, long nowSeconds)
            throws CertificateException {
        String[] failure = new String[1];
        long expires = Native.trustVerify(trust, chain, Bytes.of(host), ip, nowSeconds, failure);
        if (failure[0] != null) {
            throw new CertificateException(failure[0]);
        }
        return expires;
    }

    @Override
    public void close() {
        lock.writeLock().lock();
        try {
            long freed = handle;
            handle = 0;
            Native.trustFree(freed);
        } finally {
            lock.writeLock().unlock();
        }
    }
}
