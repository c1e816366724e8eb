package io.pqhttp.internal.policy;

import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.origin.Origin;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What to do about an SDK call that goes by another HTTP client than ours. Safe for any thread. */
public final class OtherClients {
    /** The SDK's name for an HTTP client that gives none. */
    public static final String UNKNOWN = "UNKNOWN";

    /** Ours, and the two of {@code SdkWarmUp}, which answer from memory and open no socket. */
    private static final Set<String> PASSED_OVER =
            Set.of(Traffic.OUR_CLIENT, "CannedResponseSync", "CannedResponseAsync");

    /** What the SDK's credentials providers call, in STS, SSO and Sign-In, by service clients that they build. */
    private static final Set<String> CREDENTIAL_OPERATIONS = Set.of(
            "AssumeRole",
            "AssumeRoleWithWebIdentity",
            "AssumeRoleWithSAML",
            "GetSessionToken",
            "GetFederationToken",
            "GetRoleCredentials",
            "CreateToken",
            "CreateOAuth2Token");

    private static final String DEFAULT_CLIENT_FLAGS =
            "-Dsoftware.amazon.awssdk.http.service.impl=io.pqhttp.PqHttpService and"
                    + " -Dsoftware.amazon.awssdk.http.async.service.impl=io.pqhttp.PqAsyncHttpService";

    /** For the whole JVM, since some frameworks build an SDK client for each task. */
    private static final Map<Traffic, Boolean> LOGGED = Collections.synchronizedMap(new LruMap<>(4096));

    private static final AtomicBoolean TOLD_OF_CREDENTIALS = new AtomicBoolean();
    private static volatile boolean builderRequiresPostQuantum;

    private enum Action {
        IGNORE,
        WARN,
        REFUSE
    }

    private final Requirement jvm = Requirement.ofJvm();
    private final @Nullable Action asked = Property.OTHER_CLIENTS.constant(Action.values());
    private final Action action = asked != null ? asked : actionFor(jvm.mode());
    private final Property source = asked == null ? Property.REQUIRE_POST_QUANTUM : Property.OTHER_CLIENTS;
    private final String setting = source + "=" + source.value();
    private final List<String> exemptClients = List.of(Objects.requireNonNullElse(Property.EXEMPT_CLIENTS.value(), "")
            .toLowerCase(Locale.ROOT)
            .split("[,|\\s\"']+", -1));

    private static Action actionFor(Requirement.Mode mode) {
        return mode == Requirement.Mode.REQUIRE
                ? Action.REFUSE
                : mode == Requirement.Mode.WARN ? Action.WARN : Action.IGNORE;
    }

    /** Notes that a builder requires post-quantum, whose user may not know how the SDK fetches credentials. */
    static void watchCredentials() {
        builderRequiresPostQuantum = true;
    }

    public boolean refuses() {
        return action == Action.REFUSE;
    }

    public boolean warns() {
        return action == Action.WARN;
    }

    public boolean exempts(String client) {
        return !client.isEmpty() && exemptClients.contains(client.toLowerCase(Locale.ROOT));
    }

    /** Whether the properties ask for anything to be done about these calls. */
    public boolean watchesEveryCall() {
        return action != Action.IGNORE || Audit.hasInventory();
    }

    /** Whether {@link #check} has anything to do for a call of this operation. */
    public boolean watches(@Nullable String operation) {
        return watchesEveryCall() || isUnnoticedFetch(operation);
    }

    private boolean isUnnoticedFetch(@Nullable String operation) {
        return builderRequiresPostQuantum
                && asked == null
                && operation != null
                && CREDENTIAL_OPERATIONS.contains(operation);
    }

    /**
     * Runs before each attempt is sent. Returns why it must not be, or null if it may. {@code fields} is as for
     * {@link Audit#ofRequest}.
     */
    public @Nullable String check(
            Origin origin, String client, @Nullable String service, @Nullable String operation, List<String> fields) {
        if (PASSED_OVER.contains(client)) {
            return null;
        }
        if (jvm.exemptHosts().matches(origin) || exempts(client)) {
            Audit.countBeforeSending(
                    withService(Traffic.ofOtherClient(origin, client, Outcome.EXEMPT), service, fields));
            return null;
        }
        Traffic traffic = Traffic.ofOtherClient(origin, client, refuses() ? Outcome.REFUSED : Outcome.NOT_COVERED);
        if (refuses()) {
            Audit.refused(withService(traffic, service, fields));
        } else {
            Audit.countBeforeSending(withService(traffic, service, fields));
        }
        if (action != Action.IGNORE && LOGGED.put(traffic, true) == null) {
            Log.warn(explain(traffic, service));
        } else if (action == Action.IGNORE && isUnnoticedFetch(operation) && !TOLD_OF_CREDENTIALS.getAndSet(true)) {
            Log.warn("requirePostQuantum(true) covers only the client that it is set on, and the SDK is fetching"
                    + " credentials (" + operation + ") from " + origin + " by " + Text.escape(client)
                    + ", which may not be post-quantum. To cover the whole JVM, set " + Property.REQUIRE_POST_QUANTUM
                    + "=true, " + DEFAULT_CLIENT_FLAGS);
        }
        return refuses() ? explain(traffic, service) : null;
    }

    /** The SDK's own name for the service differs at times from the signature's, which our clients go by. */
    private static Traffic withService(Traffic traffic, @Nullable String service, List<String> fields) {
        Traffic named = Audit.ofRequest(traffic, fields);
        return named.service() != null || !Audit.hasInventory()
                ? named
                : traffic.withService(Services.normalize(service));
    }

    /** The property that the action comes from, as the user wrote it. */
    public String setting() {
        return setting;
    }

    private String explain(Traffic traffic, @Nullable String service) {
        String client = Text.escape(traffic.client());
        return setting + ": a call to " + service + " at " + traffic.origin()
                + " is not covered by pqhttp, since its HTTP client is " + client + ". "
                + (refuses() ? "No request was sent. " : "") + cure(client) + ". To allow it as it is, add " + client
                + " to " + Property.EXEMPT_CLIENTS + ", or the host to " + Property.EXEMPT_HOSTS;
    }

    private static String cure(String client) {
        String usual = "Give that SDK client a PqHttpClient or PqAsyncHttpClient, by its httpClientBuilder or, if its"
                + " code names no HTTP client, by " + DEFAULT_CLIENT_FLAGS;
        return switch (client) {
            case "s3crt" ->
                "The S3 CRT client takes no other: use S3AsyncClient.builder().multipartEnabled(true) with a"
                        + " PqAsyncHttpClient, and give that to any S3TransferManager";
            case UNKNOWN ->
                usual + ". If it has one, let any wrapper pass on clientName(), and add to the User-Agent"
                        + " rather than replace it";
            default -> usual;
        };
    }
}
