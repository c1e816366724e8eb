package io.pqhttp.internal.engine;

import io.pqhttp.TlsCipherPreference;
import io.pqhttp.internal.trust.JsseHello;
import java.security.AlgorithmConstraints;
import java.security.AlgorithmParameters;
import java.security.CryptoPrimitive;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.net.ssl.SSLParameters;

/**
 * Tells an algorithm that the JVM forbids from one that its JSSE has never heard of, or has but does not offer unasked.
 * JSSE is asked to offer each, and puts those that it knows to these constraints, which only take note.
 */
final class NewerAlgorithms implements AlgorithmConstraints {
    static final String GROUPS = "jdk.tls.namedGroups";
    static final String SCHEMES = "jdk.tls.client.SignatureSchemes";

    private final Set<String> known = new HashSet<>();

    private NewerAlgorithms() {}

    /** {@code usual} is JSSE's own hello in TLS 1.3. */
    static Set<Algorithm> forbidden(JsseHello usual) throws GeneralSecurityException {
        // Before this JSSE cannot be asked, and has nothing post-quantum.
        if (Runtime.version().feature() < 20) {
            return Set.of();
        }
        Offer ours = Offers.of(TlsCipherPreference.TLS_CIPHER_PQ_DEFAULT);
        NewerAlgorithms notes = new NewerAlgorithms();
        JsseHello asked = JsseHello.of("TLSv1.3", parameters -> {
            parameters.setAlgorithmConstraints(notes);
            askFor(parameters, ours);
        });
        Set<Algorithm> forbidden = new HashSet<>();
        forbidden.addAll(notes.knownButAbsent(ours.groups(), GROUPS, asked.groups(), usual.groups()));
        forbidden.addAll(notes.knownButAbsent(ours.signatures(), SCHEMES, asked.signatures(), usual.signatures()));
        return forbidden;
    }

    private static void askFor(SSLParameters parameters, Offer offer) {
        try {
            SSLParameters.class.getMethod("setNamedGroups", String[].class).invoke(parameters, names(offer.groups()));
            SSLParameters.class
                    .getMethod("setSignatureSchemes", String[].class)
                    .invoke(parameters, names(offer.signatures()));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Object names(List<Algorithm> algorithms) {
        return algorithms.stream().map(Algorithm::name).toArray(String[]::new);
    }

    /** Asking overrides the property, so where that is set, the usual hello has the verdict. */
    private List<Algorithm> knownButAbsent(
            List<Algorithm> ours, String property, Set<Integer> asked, Set<Integer> usual) {
        Set<Integer> allowed = System.getProperty(property, "").isEmpty() ? asked : usual;
        return ours.stream()
                .filter(each -> known.contains(each.name()) || asked.contains(each.code()))
                .filter(each -> !allowed.contains(each.code()))
                .toList();
    }

    @Override
    public boolean permits(Set<CryptoPrimitive> uses, String algorithm, AlgorithmParameters parameters) {
        known.add(algorithm);
        return true;
    }

    @Override
    public boolean permits(Set<CryptoPrimitive> uses, Key key) {
        return true;
    }

    @Override
    public boolean permits(Set<CryptoPrimitive> uses, String algorithm, Key key, AlgorithmParameters parameters) {
        return true;
    }
}
