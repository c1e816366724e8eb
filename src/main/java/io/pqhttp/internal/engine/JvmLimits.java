package io.pqhttp.internal.engine;

import io.pqhttp.internal.trust.JsseHello;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds our offers to what the JVM's settings allow a JSSE client. A post-quantum algorithm that the JDK has never
 * heard of stays. Safe for any thread.
 */
public final class JvmLimits {
    /** They are only named, and never parsed. The security properties are always set. */
    private static final List<String> SYSTEM_PROPERTIES = List.of(
            "jdk.tls.client.protocols", "jdk.tls.client.cipherSuites", NewerAlgorithms.GROUPS, NewerAlgorithms.SCHEMES);

    /** A hybrid suite of TLS 1.2 is this one with a KEM added. */
    private static final int ECDHE_RSA_AES256_GCM = 0xc030;

    private static volatile @Nullable JvmLimits known;

    private final JsseHello tls13 = JsseHello.of("TLSv1.3");
    private final JsseHello tls12 = JsseHello.of("TLSv1.2");
    private final Set<Algorithm> forbiddenPostQuantum = NewerAlgorithms.forbidden(tls13);
    /** Each handshake of a client asks about the same offer. */
    private volatile @Nullable Narrowed last;

    private record Narrowed(Offer offer, Offer left) {}

    private JvmLimits() throws GeneralSecurityException {}

    /** Null until {@link #read} has returned in this JVM. */
    public static @Nullable JvmLimits ifKnown() {
        return known;
    }

    /** Belongs on a worker, as {@link JsseHello} says. */
    public static JvmLimits read() throws GeneralSecurityException {
        JvmLimits limits = new JvmLimits();
        known = limits;
        return limits;
    }

    /** What is left of an offer. It has no suite if no handshake can be made of the rest. */
    @SuppressWarnings("ReferenceEquality")
    public Offer narrow(Offer offer) {
        Narrowed narrowed = last;
        if (narrowed == null || narrowed.offer() != offer) {
            narrowed = new Narrowed(offer, leaveAllowed(offer));
            last = narrowed;
        }
        return narrowed.left();
    }

    private Offer leaveAllowed(Offer offer) {
        List<Algorithm> groups = filter(offer.groups(), this::allowsGroup);
        List<Algorithm> signatures = filter(offer.signatures(), this::allowsSignature);
        boolean curve = groups.stream().anyMatch(Algorithm::isCurve);
        // TLS 1.2 needs a curve, and so does the legacy engine beside any hybrid.
        boolean usable13 = !signatures.isEmpty() && (offer.legacy() ? curve : !groups.isEmpty());
        boolean usable12 = !signatures.isEmpty() && curve;
        List<Algorithm> suites = filter(
                offer.suites(),
                suite -> suite.version() == 13
                        ? usable13 && tls13.suites().contains(suite.code())
                        : usable12 && tls12.suites().contains(suite.isHybrid() ? ECDHE_RSA_AES256_GCM : suite.code()));
        if (!offer.legacy() && suites.stream().noneMatch(suite -> suite.version() == 13)) {
            groups = filter(groups, Algorithm::isCurve);
        }
        return new Offer(offer.legacy(), offer.keyExchange(), suites, groups, signatures);
    }

    /** Whether a post-quantum offer loses its first key exchange, which is the only one that many servers have. */
    public boolean endangersPostQuantum(Offer offer) {
        return offer.canBePostQuantum()
                && !narrow(offer).keyShares().contains(offer.groups().get(0).name());
    }

    private boolean allowsGroup(Algorithm group) {
        return group.isCurve()
                ? tls13.groups().contains(group.code()) || tls12.groups().contains(group.code())
                : !forbiddenPostQuantum.contains(group);
    }

    private boolean allowsSignature(Algorithm scheme) {
        if (scheme.name().startsWith("mldsa")) {
            return !forbiddenPostQuantum.contains(scheme);
        }
        // We send one list for handshakes and certificates. TLS 1.3 has PKCS #1 only in certificates.
        if (scheme.name().startsWith("rsa_pkcs1") && tls12.suites().isEmpty()) {
            return tls13.certificateSignatures().contains(scheme.code());
        }
        return tls13.signatures().contains(scheme.code()) || tls12.signatures().contains(scheme.code());
    }

    private static List<Algorithm> filter(List<Algorithm> all, Predicate<Algorithm> allowed) {
        return all.stream().filter(allowed).toList();
    }

    /** A sentence to add to a failure, from its full stop on. Empty if the whole offer is allowed. */
    public String explain(Offer offer) {
        Offer left = narrow(offer);
        List<String> missing = new ArrayList<>();
        for (int version : List.of(13, 12)) {
            if (offer.has(version) && (version == 13 ? tls13 : tls12).suites().isEmpty()) {
                missing.add(version == 13 ? "TLSv1.3" : "TLSv1.2");
            } else {
                filter(
                                offer.suites(),
                                suite -> suite.version() == version
                                        && !left.suites().contains(suite))
                        .forEach(suite -> missing.add(suite.name()));
            }
        }
        Stream.concat(offer.groups().stream(), offer.signatures().stream())
                .filter(each ->
                        !left.groups().contains(each) && !left.signatures().contains(each))
                .forEach(each -> missing.add(each.name()));
        return missing.isEmpty() ? "" : ". " + settings() + " rule out " + String.join(", ", missing);
    }

    /** Names those that may be the cause. */
    public static String settings() {
        StringJoiner names = new StringJoiner(", ", "The JVM's TLS settings (", ")");
        SYSTEM_PROPERTIES.stream()
                .filter(name -> System.getProperty(name) != null)
                .forEach(names::add);
        return names.add("jdk.tls.disabledAlgorithms or jdk.certpath.disabledAlgorithms")
                .toString();
    }
}
