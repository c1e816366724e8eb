package io.pqhttp.agent.core;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A method that the agent rewrites, with all its overloads. {@link #ALL} is the whole list.
 *
 * @param subject the TLS stack or the client, as an inventory names it
 * @param type the end of the class's name, since shading changes the beginning
 */
record Hook(String subject, String type, String method, Action action) {
    static final String JSSE = "JSSE";
    static final String WILDFLY = "wildfly-openssl";

    static final List<Hook> ALL = all();

    private static final Map<String, List<Hook>> BY_SIMPLE_NAME = bySimpleName();

    private static List<Hook> all() {
        List<Hook> hooks = new ArrayList<>();
        addTlsStacks(hooks);
        addSdk(hooks);
        // The library does by an interceptor what JUDGE_CALL does, and would count each call again.
        hooks.add(new Hook("pqhttp", "sdk/PqHttpInterceptor", "beforeTransmission", Action.SKIP));
        hooks.add(new Hook("pqhttp", "sdk/InterceptorListing", "check", Action.SKIP));
        hooks.add(new Hook("pqhttp", "internal/policy/ThisProcess", "<init>", Action.SHARE_PROCESS_ID));
        return List.copyOf(hooks);
    }

    private static void addTlsStacks(List<Hook> hooks) {
        hooks.add(
                new Hook(JSSE, "sun/security/ssl/ServerHello$ServerHelloConsumer", "consume", Action.JUDGE_HANDSHAKE));
        hooks.add(new Hook(JSSE, "sun/security/ssl/TransportContext", "finishHandshake", Action.COUNT_HANDSHAKE));
        hooks.add(new Hook(JSSE, "sun/security/ssl/TransportContext", "<init>", Action.NOTE_OWNER));

        Action other = Action.JUDGE_OTHER_STACK;
        hooks.add(new Hook("netty-tcnative", "ssl/ReferenceCountedOpenSslEngine", "handshake", other));
        hooks.add(new Hook("netty-tcnative", "ssl/ReferenceCountedOpenSslEngine", "<init>", Action.NOTE_OWNER));
        hooks.add(new Hook("Conscrypt", "ConscryptEngine", "beginHandshakeInternal", other));
        hooks.add(new Hook("Conscrypt", "ConscryptFileDescriptorSocket", "startHandshake", other));
        hooks.add(new Hook("BCJSSE", "ProvTlsClient", "<init>", other));
        hooks.add(new Hook(WILDFLY, "wildfly/openssl/OpenSSLEngine", "handshake", other));
        hooks.add(new Hook(SdkClient.CRT.clientName, "crt/io/TlsContext", "<init>", Action.JUDGE_CRT));
        hooks.add(new Hook(SdkClient.CRT.clientName, "crt/s3/S3Client", "<init>", Action.JUDGE_CRT));
    }

    private static void addSdk(List<Hook> hooks) {
        String chain = "core/interceptor/ExecutionInterceptorChain";
        hooks.add(new Hook("SDK", chain, "beforeTransmission", Action.JUDGE_CALL));
        hooks.add(new Hook("SDK", chain, "beforeExecution", Action.NOTE_CALL_BEGINS));
        String urlConnection = "http/urlconnection/UrlConnectionHttpClient";
        addClient(hooks, SdkClient.APACHE, "http/apache/ApacheHttpClient", "prepareRequest");
        addClient(hooks, SdkClient.APACHE5, "http/apache5/Apache5HttpClient", "prepareRequest");
        addClient(hooks, SdkClient.URL_CONNECTION, urlConnection, "prepareRequest");
        addClient(hooks, SdkClient.NETTY, "http/nio/netty/NettyNioAsyncHttpClient", "execute");
        addClient(hooks, SdkClient.CRT, "http/crt/AwsCrtHttpClient", "prepareRequest");
        addClient(hooks, SdkClient.CRT, "http/crt/AwsCrtAsyncHttpClient", "execute");
        hooks.add(
                new Hook(SdkClient.URL_CONNECTION.clientName, urlConnection, "create", Action.NOTE_CONNECTION_FACTORY));

        // The CRT's builders have a build() of their own, and later SDKs have renamed one of them.
        String crt = SdkClient.CRT.clientName;
        hooks.add(new Hook(crt, "http/crt/AwsCrtHttpClient$DefaultBuilder", "build", Action.MOVE_CLIENT));
        hooks.add(new Hook(crt, "http/crt/AwsCrtAsyncHttpClient$DefaultBuilder", "build", Action.MOVE_CLIENT));
        String renamed = "http/crt/AwsCrtAsyncHttpClient$DefaultAsyncBuilder";
        hooks.add(new Hook(crt, renamed, "build", Action.MOVE_CLIENT));
        hooks.add(new Hook(crt, renamed, "buildWithDefaults", Action.MOVE_CLIENT));

        String s3 = "services/s3/internal/crt/DefaultS3CrtAsyncClient$DefaultS3CrtClientBuilder";
        hooks.add(new Hook(SdkClient.S3_CRT.clientName, s3, "build", Action.MOVE_S3_CRT));
    }

    private static void addClient(List<Hook> hooks, SdkClient client, String type, String send) {
        hooks.add(new Hook(client.clientName, type + "$DefaultBuilder", "buildWithDefaults", Action.MOVE_CLIENT));
        for (String method : List.of(send, "clientName", "close")) {
            hooks.add(new Hook(client.clientName, type, method, Action.FORWARD));
        }
        if (client.isCrt()) {
            // It comes after FORWARD, so only a client that was left reaches it.
            hooks.add(new Hook(client.clientName, type, send, Action.JUDGE_CRT_REQUEST));
        }
    }

    private static Map<String, List<Hook>> bySimpleName() {
        Map<String, List<Hook>> index = new HashMap<>();
        for (Hook hook : ALL) {
            index.putIfAbsent(simpleName(hook.type), new ArrayList<>());
            index.getOrDefault(simpleName(hook.type), List.of()).add(hook);
        }
        return index;
    }

    private static String simpleName(String className) {
        return className.substring(className.lastIndexOf('/') + 1);
    }

    /** The hooks in a class, whose name has slashes. This runs for each class that the JVM loads. */
    static List<Hook> in(String className) {
        List<Hook> named = BY_SIMPLE_NAME.get(simpleName(className));
        return named != null && className.endsWith(named.get(0).type) ? named : List.of();
    }

    /** What stands before {@link #type} in a class's name, such as {@code software/amazon/awssdk/}. */
    String prefixIn(String className) {
        return className.substring(0, className.length() - type.length());
    }

    /** Its place in {@link #ALL}. A record's own {@code equals} is slow in a fresh JVM. */
    @SuppressWarnings("ReferenceEquality")
    int number() {
        int number = 0;
        while (ALL.get(number) != this) {
            number++;
        }
        return number;
    }
}
