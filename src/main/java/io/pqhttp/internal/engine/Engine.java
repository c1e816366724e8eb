package io.pqhttp.internal.engine;

import io.pqhttp.internal.trust.MlDsaVerifier;
import java.net.InetAddress;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Sockets, TLS and HTTP/2 framing, from one set of libraries. A client is given one when it is built, and asks it what
 * it can do. Safe for any thread.
 */
public interface Engine extends Poller.Factory, Http2Session.Factory, MlDsaVerifier {
    /** As users see it: {@code native} or {@code portable}. */
    String name();

    /** Loads it, or throws {@link IllegalStateException} with the reason. The methods below need that to be done. */
    void load();

    /** Null if it has the feature, and otherwise words to follow "SETTING contradicts". */
    @Nullable
    String lacks(Feature feature);

    /** Loads any library that one of its features needs, or throws {@link IllegalStateException} with the reason. */
    void load(Feature feature);

    /** Loads the feature, or throws {@link IllegalArgumentException} with the setting that asks for what it lacks. */
    default void require(Feature feature, String setting) {
        String lack = lacks(feature);
        if (lack != null) {
            throw new IllegalArgumentException(setting + " contradicts " + lack);
        }
        load(feature);
    }

    /** Whether {@link #require} would pass. */
    default boolean supports(Feature feature) {
        try {
            require(feature, feature.name());
            return true;
        } catch (IllegalArgumentException | IllegalStateException e) {
            return false;
        }
    }

    /** As the module gives it, such as {@code AWS-LC FIPS 3.6.0}, or null unless this runs on one in FIPS mode. */
    @Nullable
    String fipsModule();

    /** Its facts of one group, by name. The groups are {@code library}, {@code cpu} and {@code kem}. */
    Map<String, String> describe(String group);

    /** Starts to connect. The options have the JDK's names, such as {@code TCP_NODELAY}, and a flag is 0 or 1. */
    Channel connect(InetAddress address, int port, @Nullable InetAddress local, Map<String, Integer> options)
            throws TransportException;

    /**
     * {@code resumption} allows sessions to be resumed, if the engine can. {@code alpn} has commas between protocols.
     */
    TlsContext newTlsContext(Offer offer, boolean resumption, @Nullable String alpn, @Nullable KeyLog keyLog);
}
