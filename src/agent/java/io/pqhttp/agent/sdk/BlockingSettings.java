package io.pqhttp.agent.sdk;

import static software.amazon.awssdk.http.SdkHttpConfigurationOption.GLOBAL_HTTP_DEFAULTS;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.READ_TIMEOUT;

import io.pqhttp.DnsResolver;
import io.pqhttp.PqHttpClient;
import io.pqhttp.agent.core.Fields;
import io.pqhttp.agent.core.SdkClient;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import software.amazon.awssdk.utils.AttributeMap;

/** The settings of the Apache, Apache 5 and URLConnection clients. */
final class BlockingSettings {
    private BlockingSettings() {}

    static void take(SdkClient client, Given given, PqHttpClient.Builder ours, AttributeMap options)
            throws ReflectiveOperationException {
        ours.localAddress(given.take("localAddress", InetAddress.class));
        ours.expectContinueEnabled(given.take("expectContinueEnabled", Boolean.class));
        Object resolver = given.take("dnsResolver", Object.class);
        if (resolver != null) {
            ours.dnsResolver(adapt(resolver));
        }
        Object factory = given.take("socketFactory", Object.class);
        if (factory != null && !isHadoops(factory)) {
            throw Given.cannotHonour("socketFactory");
        }

        // These clients limit neither the queue nor an upload, and wait for a handshake as for any other read.
        ours.maxPendingConnectionAcquires(Integer.MAX_VALUE).writeTimeout(Duration.ZERO);
        Duration read = Objects.requireNonNullElse(options.get(READ_TIMEOUT), GLOBAL_HTTP_DEFAULTS.get(READ_TIMEOUT));
        ours.tlsNegotiationTimeout(read.isZero() ? HttpSettings.NO_LIMIT : read);
        if (client == SdkClient.URL_CONNECTION) {
            ours.maxConcurrency(Integer.MAX_VALUE);
            // Only HttpsURLConnection reads these, so they are not among the JVM's limits that pqhttp follows.
            for (String limit : List.of("https.protocols", "https.cipherSuites")) {
                if (!System.getProperty(limit, "").isEmpty()) {
                    throw Given.cannotHonour("-D" + limit);
                }
            }
        }
    }

    /** S3A always sets one. It only chooses a TLS library and its ciphers, and leaves trust to the JVM. */
    private static boolean isHadoops(Object factory) throws ReflectiveOperationException {
        return isNamed(factory, "SSLConnectionSocketFactory")
                && isNamed(Fields.get(factory, "socketfactory", Object.class), "DelegatingSSLSocketFactory")
                && isNamed(Fields.get(factory, "hostnameVerifier", Object.class), "DefaultHostnameVerifier");
    }

    private static boolean isNamed(Object object, String simpleName) {
        return object.getClass().getSimpleName().equals(simpleName);
    }

    /** Apache's interface is in another package in each version, and in the SDK's bundle. */
    private static DnsResolver adapt(Object resolver) throws NoSuchMethodException {
        Method resolve = resolver.getClass().getMethod("resolve", String.class);
        if (!resolve.trySetAccessible()) {
            throw Given.cannotHonour("dnsResolver");
        }
        return host -> {
            try {
                return (InetAddress[]) resolve.invoke(resolver, host);
            } catch (InvocationTargetException | IllegalAccessException e) {
                if (e.getCause() instanceof UnknownHostException unknown) {
                    throw unknown;
                }
                throw new IllegalStateException("The dnsResolver failed", e.getCause());
            }
        };
    }
}
