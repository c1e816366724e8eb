package io.pqhttp.internal.config;

import io.pqhttp.ConnectionListener;
import io.pqhttp.internal.jni.Offer;
import io.pqhttp.internal.tls.Identities;
import io.pqhttp.internal.tls.PostQuantumPolicy;
import io.pqhttp.internal.tls.Trust;
import org.jspecify.annotations.Nullable;

/** The client that is given these closes {@code trust}. */
public record TlsSettings(
        Offer offer,
        PostQuantumPolicy postQuantum,
        @Nullable String alpn,
        boolean resumption,
        Trust trust,
        @Nullable Identities identities,
        @Nullable ConnectionListener listener) {}
