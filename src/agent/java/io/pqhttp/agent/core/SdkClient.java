package io.pqhttp.agent.core;

import org.jspecify.annotations.Nullable;

/** The SDK's own HTTP clients, which the agent moves to pqhttp. */
public enum SdkClient {
    APACHE("Apache", ".http.apache.ApacheHttpClient"),
    APACHE5("Apache5", ".http.apache5.Apache5HttpClient"),
    URL_CONNECTION("UrlConnection", ".http.urlconnection.UrlConnectionHttpClient"),
    NETTY("NettyNio", ".http.nio.netty.internal.ChannelPipelineInitializer"),
    CRT("AwsCommonRuntime", ".http.crt.AwsCrt"),
    S3_CRT("s3crt", ".services.s3.internal.crt.");

    /** Its {@code clientName()}. */
    public final String clientName;

    /** Part of the name of a class that is on the stack when this client sets up TLS. */
    final String connectsIn;

    SdkClient(String clientName, String connectsIn) {
        this.clientName = clientName;
        this.connectsIn = connectsIn;
    }

    public static @Nullable SdkClient named(String clientName) {
        for (SdkClient client : values()) {
            if (client.clientName.equals(clientName)) {
                return client;
            }
        }
        return null;
    }

    /** The CRT's handshakes are in native code, where the agent sees none of them. */
    public boolean isCrt() {
        return this == CRT || this == S3_CRT;
    }
}
