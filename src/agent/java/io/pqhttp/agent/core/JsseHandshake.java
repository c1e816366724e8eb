package io.pqhttp.agent.core;

import io.pqhttp.internal.policy.Traffic;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/**
 * A client's handshake in the JDK's TLS. JSSE has no API for the group that was negotiated, so this reads the fields of
 * {@code sun.security.ssl}. It changes none of them, and can only end the handshake.
 */
final class JsseHandshake {
    private final Object transport;
    private final ExtendedSSLSession session;
    private final String keyExchange;
    private final Verdicts verdicts;

    private JsseHandshake(Object context) throws ReflectiveOperationException {
        transport = Fields.get(context, "conContext", Object.class);
        session = Fields.get(context, "handshakeSession", ExtendedSSLSession.class);
        keyExchange = keyExchange(context);
        verdicts = new Verdicts(Connection.of(Hook.JSSE, transport, host(session), session.getPeerPort()));
    }

    /** After the ServerHello, which is before the client sends a certificate. A HelloRetryRequest leaves no session. */
    static void judge(Object context) throws SSLException, ReflectiveOperationException {
        if (Verdicts.areWanted() && Fields.find(context, "handshakeSession") != null) {
            new JsseHandshake(context).endIfRefused();
        }
    }

    /** As a handshake of either side ends. It judges again, so that none is counted which was not judged. */
    static void count(Object transport) throws SSLException, ReflectiveOperationException {
        Object settings = Fields.get(transport, "sslConfig", Object.class);
        if (!Fields.get(settings, "isClientMode", Boolean.class) || !Verdicts.areWanted()) {
            return;
        }
        JsseHandshake handshake = new JsseHandshake(Fields.get(transport, "handshakeContext", Object.class));
        handshake.endIfRefused();
        ExtendedSSLSession session = handshake.session;
        handshake.verdicts.count(
                session.getProtocol(), handshake.keyExchange, session.getCipherSuite(), signature(session));
    }

    private static @Nullable String host(ExtendedSSLSession session) {
        String host = session.getPeerHost();
        List<SNIServerName> names = session.getRequestedServerNames();
        return (host == null || host.isEmpty()) && !names.isEmpty()
                ? new String(names.get(0).getEncoded(), StandardCharsets.US_ASCII)
                : host;
    }

    /**
     * The group of the server's key share. TLS 1.2 sends that later or never, and then the suite's method stands in.
     */
    private static String keyExchange(Object context) throws ReflectiveOperationException {
        Class<?> share = Class.forName("sun.security.ssl.NamedGroupCredentials", false, null);
        Method groupOf = share.getDeclaredMethod("getNamedGroup");
        groupOf.setAccessible(true);
        for (Object credentials : Fields.get(context, "handshakeCredentials", List.class)) {
            Object group = share.isInstance(credentials) ? groupOf.invoke(credentials) : null;
            if (group != null) {
                return Fields.get(group, "name", String.class);
            }
        }
        Object method = Fields.find(Fields.get(context, "negotiatedCipherSuite", Object.class), "keyExchange");
        return method == null ? "unknown" : Fields.get(method, "name", String.class);
    }

    private static @Nullable String signature(ExtendedSSLSession session) {
        try {
            return session.getPeerCertificates()[0] instanceof X509Certificate leaf ? Traffic.signatureOf(leaf) : null;
        } catch (SSLPeerUnverifiedException anonymous) {
            return null;
        }
    }

    /** JSSE's own way to fail sends the alert, forgets the session and closes the socket. */
    private void endIfRefused() throws SSLException, ReflectiveOperationException {
        SSLException refusal = verdicts.refusalOf(session.getProtocol(), keyExchange);
        if (refusal == null) {
            return;
        }
        try {
            Class<?> alerts = Class.forName("sun.security.ssl.Alert", true, null);
            Method fatal = transport.getClass().getDeclaredMethod("fatal", alerts, Throwable.class);
            fatal.setAccessible(true);
            Field alert = alerts.getDeclaredField("INSUFFICIENT_SECURITY");
            alert.setAccessible(true);
            fatal.invoke(transport, alert.get(null), refusal);
        } catch (InvocationTargetException expected) {
            // It always throws, and what it throws is the refusal.
        } catch (ReflectiveOperationException e) {
            refusal.addSuppressed(e);
        }
        throw refusal;
    }
}
