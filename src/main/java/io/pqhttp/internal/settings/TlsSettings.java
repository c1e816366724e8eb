package io.pqhttp.internal.settings;

import io.pqhttp.ConnectionListener;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.policy.PostQuantumPolicy;
import io.pqhttp.internal.trust.Identities;
import io.pqhttp.internal.trust.Trust;
import org.jspecify.annotations.Nullable;

/**
 * What handshakes offer, and what they must meet.
 *
 * @param fallbackOffer for an origin that has none of a legacy preference's hybrids, or null if there is no going back
 * @param proxyOffer for an https proxy
 */
public record TlsSettings(
        Offer offer,
        @Nullable Offer fallbackOffer,
        Offer proxyOffer,
        PostQuantumPolicy postQuantum,
        @Nullable String alpn,
        boolean resumption,
        Trust trust,
        @Nullable Identities identities,
        boolean reloadCertificates,
        @Nullable ConnectionListener listener) {}
