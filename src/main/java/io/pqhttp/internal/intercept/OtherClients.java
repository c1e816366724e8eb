package io.pqhttp.internal.intercept;

import io.pqhttp.internal.audit.Audit;
import io.pqhttp.internal.audit.Outcome;
import io.pqhttp.internal.audit.Traffic;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.config.PolicyProperties;
import io.pqhttp.internal.config.PolicyProperties.Action;
import io.pqhttp.internal.net.HostPatterns;
import io.pqhttp.internal.net.Origin;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.NonRetryableException;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;
import software.amazon.awssdk.http.SdkHttpRequest;

/** What to do about an SDK call that goes by another HTTP client than ours. Safe for any thread. */
public final class OtherClients {
    private static final String EXEMPT_CLIENTS = "pqhttp.exemptClients";

    /** For the whole JVM, since some frameworks build an SDK client for each task. */
    private static final Map<Traffic, Boolean> LOGGED = Collections.synchronizedMap(new LruMap<>(4096));

    private final Action action;
    private final HostPatterns exemptHosts = PolicyProperties.exemptHosts(null);
    private final List<String> exemptClients = Stream.of(System.getProperty(EXEMPT_CLIENTS, "")
                    .toLowerCase(Locale.ROOT)
                    .split("[,|\\s\"']+", -1))
            .filter(name -> !name.isEmpty())
            .toList();

    private OtherClients(Action action) {
        this.action = action;
    }

    /** Null if the system properties ask for nothing. */
    public static @Nullable OtherClients fromProperties() {
        return PolicyProperties.watchesOtherClients() ? new OtherClients(PolicyProperties.otherClients()) : null;
    }

    /** Runs before each attempt is sent, and throws if it must not be. */
    public void check(SdkHttpRequest request, ExecutionAttributes attributes) {
        String client = ClientNames.of(request, attributes);
        if (client.equals(Traffic.OUR_CLIENT)) {
            return;
        }
        Origin origin = Origin.of(request.protocol(), request.host(), request.port());
        if (exemptHosts.matches(origin) || exemptClients.contains(client.toLowerCase(Locale.ROOT))) {
            Audit.count(Traffic.ofOtherClient(origin, client, Outcome.EXEMPT));
        } else if (action == Action.REFUSE) {
            Traffic refused = Traffic.ofOtherClient(origin, client, Outcome.REFUSED);
            Audit.refused(refused);
            String message = explain(refused, attributes);
            if (LOGGED.put(refused, true) == null) {
                Log.warn(message);
            }
            throw NonRetryableException.create(message);
        } else {
            Traffic uncovered = Traffic.ofOtherClient(origin, client, Outcome.NOT_COVERED);
            Audit.count(uncovered);
            if (action == Action.WARN && LOGGED.put(uncovered, true) == null) {
                Log.warn(explain(uncovered, attributes));
            }
        }
    }

    private String explain(Traffic traffic, ExecutionAttributes attributes) {
        String client = Text.escape(traffic.client());
        return "-D" + PolicyProperties.OTHER_CLIENTS + "=" + action.name().toLowerCase(Locale.ROOT) + ": a call to "
                + attributes.getAttribute(SdkExecutionAttribute.SERVICE_NAME) + " at " + traffic.origin()
                + " is not covered by pqhttp, since its HTTP client is " + client + ". "
                + (action == Action.REFUSE ? "No request was sent. " : "") + cure(client)
                + ". To allow it as it is, add " + client + " to -D" + EXEMPT_CLIENTS
                + ", or the host to -Dpqhttp.postQuantumExemptHosts";
    }

    private static String cure(String client) {
        String usual =
                "Give that SDK client a PqHttpClient or PqAsyncHttpClient, by its httpClientBuilder or, if its code names no HTTP client, by"
                        + " -Dsoftware.amazon.awssdk.http.service.impl and -Dsoftware.amazon.awssdk.http.async.service.impl";
        return switch (client) {
            case "s3crt" ->
                "The S3 CRT client takes no other: use S3AsyncClient.builder().multipartEnabled(true) with a"
                        + " PqAsyncHttpClient, and give that to any S3TransferManager";
            case "AwsCommonRuntime" -> usual + ", on a platform where pqhttp does not itself hand over to the CRT";
            case ClientNames.UNKNOWN ->
                usual + ". If it has one, let any wrapper pass on clientName(), and add to the User-Agent"
                        + " rather than replace it";
            default -> usual;
        };
    }
}
