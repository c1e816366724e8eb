package io.pqhttp.internal.trust;

import java.security.Principal;
import java.security.cert.Certificate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSessionContext;
import org.jspecify.annotations.Nullable;

/** The session of a {@link HandshakeEngine}, at the moment when the server's chain has arrived. For one thread. */
final class HandshakeSession extends ExtendedSSLSession {
    private final String[] signatures;
    private final SentChain sent;
    private final long createdAt = System.currentTimeMillis();
    private final Map<String, Object> values = new HashMap<>();

    HandshakeSession(String[] signatures, SentChain sent) {
        this.signatures = signatures;
        this.sent = sent;
    }

    @Override
    public String getPeerHost() {
        return sent.origin().certificateName();
    }

    @Override
    public int getPeerPort() {
        return sent.origin().port();
    }

    @Override
    public String getProtocol() {
        return sent.protocol();
    }

    @Override
    public String getCipherSuite() {
        return sent.cipherSuite();
    }

    @Override
    public String[] getLocalSupportedSignatureAlgorithms() {
        return signatures.clone();
    }

    @Override
    public String[] getPeerSupportedSignatureAlgorithms() {
        return new String[0];
    }

    @Override
    public List<SNIServerName> getRequestedServerNames() {
        return List.of();
    }

    @Override
    public List<byte[]> getStatusResponses() {
        return List.of();
    }

    @Override
    public Certificate[] getPeerCertificates() throws SSLPeerUnverifiedException {
        throw new SSLPeerUnverifiedException("the server is not verified yet");
    }

    @Override
    public Principal getPeerPrincipal() throws SSLPeerUnverifiedException {
        throw new SSLPeerUnverifiedException("the server is not verified yet");
    }

    @Override
    public Certificate @Nullable [] getLocalCertificates() {
        return null;
    }

    @Override
    public @Nullable Principal getLocalPrincipal() {
        return null;
    }

    @Override
    public byte[] getId() {
        return new byte[0];
    }

    @Override
    public @Nullable SSLSessionContext getSessionContext() {
        return null;
    }

    @Override
    public long getCreationTime() {
        return createdAt;
    }

    @Override
    public long getLastAccessedTime() {
        return createdAt;
    }

    @Override
    public boolean isValid() {
        return true;
    }

    @Override
    public void invalidate() {}

    @Override
    public void putValue(String name, Object value) {
        values.put(name, value);
    }

    @Override
    public @Nullable Object getValue(String name) {
        return values.get(name);
    }

    @Override
    public void removeValue(String name) {
        values.remove(name);
    }

    @Override
    public String[] getValueNames() {
        return values.keySet().toArray(new String[0]);
    }

    @Override
    public int getPacketBufferSize() {
        return 0;
    }

    @Override
    public int getApplicationBufferSize() {
        return 0;
    }
}
