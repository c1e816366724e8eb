/** Post-quantum HTTP clients for the AWS SDK for Java v2. */
@org.jspecify.annotations.NullMarked
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic", "opens"})
module io.pqhttp {
    requires transitive software.amazon.awssdk.http;
    requires transitive software.amazon.awssdk.metrics;
    requires transitive software.amazon.awssdk.utils;
    requires transitive org.reactivestreams;
    requires static transitive org.jspecify;
    requires static org.crac;
    requires static jdk.jfr;
    requires static software.amazon.awssdk.core;
    requires static org.slf4j;
    requires static org.bouncycastle.provider;
    requires static org.bouncycastle.tls;
    requires static io.netty.buffer;
    requires static io.netty.codec;
    requires static io.netty.codec.http2;
    requires static io.netty.common;
    requires static io.netty.transport;
    // Not transitive, or those who use no SFTP would need them to compile.
    requires static org.apache.sshd.osgi;
    requires static org.apache.sshd.sftp;

    exports io.pqhttp;
    exports io.pqhttp.sftp;
    exports pqhttp.sdk to
            software.amazon.awssdk.core;

    // The SDK reads the interceptor's name from a resource there.
    opens software.amazon.awssdk.global.handlers;

    provides software.amazon.awssdk.http.SdkHttpService with
            io.pqhttp.PqHttpService;
    provides software.amazon.awssdk.http.async.SdkAsyncHttpService with
            io.pqhttp.PqAsyncHttpService;
}
