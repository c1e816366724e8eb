package io.pqhttp.internal.trust;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;

/**
 * What a JSSE client of this JVM offers in one version of TLS, by the codes in its ClientHello. JSSE has no other way
 * to say what all its settings come to. The hello is sent nowhere. Making the first loads JSSE, so it belongs on a
 * worker, and it fixes JSSE's settings, so it should come no sooner than the first call.
 */
public record JsseHello(
        Set<Integer> suites, Set<Integer> groups, Set<Integer> signatures, Set<Integer> certificateSignatures) {
    private static final int SUPPORTED_GROUPS = 10;
    private static final int SIGNATURE_ALGORITHMS = 13;
    private static final int SIGNATURE_ALGORITHMS_CERT = 50;
    /** The headers of the record and the message, the version, and the random bytes. */
    private static final int SESSION_ID_OFFSET = 5 + 4 + 2 + 32;

    private static final JsseHello FORBIDDEN = new JsseHello(Set.of(), Set.of(), Set.of(), Set.of());
    private static final Map<String, JsseHello> DEFAULTS = new ConcurrentHashMap<>();

    /** With nothing in it if the JVM forbids that protocol, such as {@code TLSv1.2}. */
    public static JsseHello of(String protocol) throws GeneralSecurityException {
        JsseHello hello = DEFAULTS.get(protocol);
        if (hello == null) {
            hello = of(protocol, parameters -> {});
            DEFAULTS.put(protocol, hello);
        }
        return hello;
    }

    public static JsseHello of(String protocol, Consumer<SSLParameters> change) throws GeneralSecurityException {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            // With null it would load the JVM's trust store.
            context.init(new KeyManager[0], new TrustManager[0], null);
            SSLEngine engine = context.createSSLEngine();
            engine.setUseClientMode(true);
            SSLParameters parameters = engine.getSSLParameters();
            if (!List.of(parameters.getProtocols()).contains(protocol)) {
                return FORBIDDEN;
            }
            parameters.setProtocols(new String[] {protocol});
            change.accept(parameters);
            engine.setSSLParameters(parameters);
            ByteBuffer hello = ByteBuffer.allocate(engine.getSession().getPacketBufferSize());
            engine.wrap(ByteBuffer.allocate(0), hello);
            return parse(hello.flip());
        } catch (SSLHandshakeException noSuiteIsLeft) {
            return FORBIDDEN;
        } catch (SSLException | RuntimeException | LinkageError e) {
            // A bad setting fails a static initializer of JSSE.
            throw new GeneralSecurityException(String.valueOf(e.getCause() == null ? e : e.getCause()), e);
        }
    }

    /** RFC 8446 section 4.1.2. */
    private static JsseHello parse(ByteBuffer hello) {
        take(hello.position(SESSION_ID_OFFSET), hello.get());
        Set<Integer> suites = codes(hello);
        take(hello, hello.get());
        Map<Integer, Set<Integer>> lists = new HashMap<>();
        for (ByteBuffer extensions = take(hello, hello.getChar()); extensions.hasRemaining(); ) {
            int type = extensions.getChar();
            ByteBuffer body = take(extensions, extensions.getChar());
            if (type == SUPPORTED_GROUPS || type == SIGNATURE_ALGORITHMS || type == SIGNATURE_ALGORITHMS_CERT) {
                lists.put(type, codes(body));
            }
        }
        Set<Integer> signatures = lists.getOrDefault(SIGNATURE_ALGORITHMS, Set.of());
        return new JsseHello(
                suites,
                lists.getOrDefault(SUPPORTED_GROUPS, Set.of()),
                signatures,
                lists.getOrDefault(SIGNATURE_ALGORITHMS_CERT, signatures));
    }

    private static Set<Integer> codes(ByteBuffer in) {
        return take(in, in.getChar()).asCharBuffer().chars().boxed().collect(Collectors.toSet());
    }

    private static ByteBuffer take(ByteBuffer in, int size) {
        ByteBuffer part = in.slice(in.position(), size);
        in.position(in.position() + size);
        return part;
    }
}
