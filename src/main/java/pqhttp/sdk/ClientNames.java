package pqhttp.sdk;

import io.pqhttp.internal.policy.OtherClients;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ClientType;
import software.amazon.awssdk.core.client.config.SdkClientConfiguration;
import software.amazon.awssdk.core.client.config.SdkClientOption;
import software.amazon.awssdk.core.interceptor.ExecutionAttribute;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;
import software.amazon.awssdk.core.interceptor.SdkInternalExecutionAttribute;
import software.amazon.awssdk.http.SdkHttpRequest;

/**
 * Finds the {@code clientName()} of the HTTP client that is about to carry a call, which the SDK does not tell an
 * interceptor. It asks the service client's own configuration, since a program can write anything in the User-Agent.
 * That header is read only where the configuration is out of reach, as in SDK 2.20.
 */
public final class ClientNames {

    /** The SDK writes {@code io/sync http/Apache}, or in later versions {@code md/io#sync md/http#Apache}. */
    private static final Pattern IN_USER_AGENT =
            Pattern.compile(" (?:io/|md/io#)a?sync (?:http/|md/http#)([^ ,]{1,80})");

    private static final @Nullable ExecutionAttribute<?> SERVICE_CLIENT = serviceClientAttribute();

    /** Every generated service client has this private field. */
    private static final ClassValue<Optional<Field>> CONFIGURATION = new ClassValue<>() {
        @Override
        protected Optional<Field> computeValue(Class<?> serviceClient) {
            try {
                return Optional.of(serviceClient.getDeclaredField("clientConfiguration"))
                        .filter(Field::trySetAccessible);
            } catch (NoSuchFieldException e) {
                return Optional.empty();
            }
        }
    };

    private ClientNames() {}

    public static String of(SdkHttpRequest request, ExecutionAttributes attributes) {
        SdkClientConfiguration configuration = configuration(attributes);
        if (configuration == null) {
            return inUserAgent(request.firstMatchingHeader("User-Agent").orElse(""));
        }
        String name = attributes.getAttribute(SdkExecutionAttribute.CLIENT_TYPE) == ClientType.ASYNC
                ? configuration.option(SdkClientOption.ASYNC_HTTP_CLIENT).clientName()
                : configuration.option(SdkClientOption.SYNC_HTTP_CLIENT).clientName();
        return name == null ? OtherClients.UNKNOWN : name;
    }

    /** A prefix or a suffix may name another client than the SDK's own part does, and then neither is believed. */
    private static String inUserAgent(String userAgent) {
        List<String> names = IN_USER_AGENT
                .matcher(userAgent)
                .results()
                .map(match -> match.group(1))
                .distinct()
                .toList();
        return names.size() == 1 ? names.get(0) : OtherClients.UNKNOWN;
    }

    private static @Nullable SdkClientConfiguration configuration(ExecutionAttributes attributes) {
        Object client = SERVICE_CLIENT == null ? null : attributes.getAttribute(SERVICE_CLIENT);
        Field field =
                client == null ? null : CONFIGURATION.get(client.getClass()).orElse(null);
        try {
            return field != null && field.get(client) instanceof SdkClientConfiguration found ? found : null;
        } catch (IllegalAccessException e) {
            return null;
        }
    }

    private static @Nullable ExecutionAttribute<?> serviceClientAttribute() {
        try {
            return SdkInternalExecutionAttribute.SDK_CLIENT;
        } catch (NoSuchFieldError olderSdk) {
            return null;
        }
    }
}
