package io.pqhttp.internal.trust;

import io.pqhttp.internal.base.Clock;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;

/** A server's chain that has been accepted, and how long that verdict stands. Immutable. */
public final class VerifiedChain {
    /** However long its certificates last, a peer proves itself anew after this, tickets or not. */
    static final long LONGEST_VERDICT = 24 * 3600 * Clock.SECOND;

    private final List<byte[]> chain;
    private final long expiresAtSeconds;
    private final long staleAt;
    private final BooleanSupplier storeInUse;

    public VerifiedChain(List<byte[]> chain, long expiresAtSeconds) {
        this(chain, expiresAtSeconds, LONGEST_VERDICT, () -> true);
    }

    /**
     * The verdict ends at a time of the wall clock, after {@code lifetime} nanoseconds, or when the store that gave it
     * is replaced, whichever is first.
     */
    VerifiedChain(List<byte[]> chain, long expiresAtSeconds, long lifetime, BooleanSupplier storeInUse) {
        this.storeInUse = storeInUse;
        this.chain = chain;
        this.expiresAtSeconds = expiresAtSeconds;
        staleAt = Clock.SYSTEM.now() + lifetime;
    }

    public boolean stands(long now) {
        return now < staleAt && System.currentTimeMillis() / 1000 < expiresAtSeconds && storeInUse.getAsBoolean();
    }

    boolean has(List<byte[]> other) {
        return Arrays.deepEquals(chain.toArray(), other.toArray());
    }

    public List<X509Certificate> certificates() throws CertificateException {
        return Certificates.parse(chain);
    }
}
