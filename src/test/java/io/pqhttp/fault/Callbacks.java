package io.pqhttp.fault;

import io.pqhttp.TlsInfo;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPrivateKey;
import java.security.spec.ECParameterSpec;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import javax.net.ssl.X509KeyManager;
import javax.net.ssl.X509TrustManager;
import software.amazon.awssdk.metrics.MetricCollection;
import software.amazon.awssdk.metrics.MetricCollector;
import software.amazon.awssdk.metrics.SdkMetric;

/** The user's code that a client is given, apart from a call's handler and body. Each method is a site of a fault. */
final class Callbacks {
    private Callbacks() {}

    static void onConnection(TlsInfo info) {
        Faults.visit("ConnectionListener");
    }

    static InetAddress[] resolve(String host) {
        Faults.visit("DnsResolver");
        return new InetAddress[] {InetAddress.getLoopbackAddress()};
    }

    record Metrics() implements MetricCollector {
        @Override
        public String name() {
            Faults.visit("MetricCollector.name");
            return "attempt";
        }

        @Override
        public <T> void reportMetric(SdkMetric<T> metric, T value) {
            Faults.visit("MetricCollector.reportMetric");
        }

        @Override
        public MetricCollector createChild(String name) {
            Faults.visit("MetricCollector.createChild");
            return this;
        }

        @Override
        public MetricCollection collect() {
            throw new UnsupportedOperationException("Only the SDK collects");
        }
    }

    record Trust(X509TrustManager real) implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            real.checkClientTrusted(chain, authType);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            Faults.visit("TrustManager.checkServerTrusted");
            real.checkServerTrusted(chain, authType);
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            Faults.visit("TrustManager.getAcceptedIssuers");
            return real.getAcceptedIssuers();
        }
    }

    record Keys(X509KeyManager real) implements X509KeyManager {
        @Override
        public String[] getClientAliases(String keyType, Principal[] issuers) {
            Faults.visit("KeyManager.getClientAliases");
            return real.getClientAliases(keyType, issuers);
        }

        @Override
        public String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
            Faults.visit("KeyManager.chooseClientAlias");
            return real.chooseClientAlias(keyTypes, issuers, socket);
        }

        @Override
        public X509Certificate[] getCertificateChain(String alias) {
            Faults.visit("KeyManager.getCertificateChain");
            return real.getCertificateChain(alias);
        }

        @Override
        public PrivateKey getPrivateKey(String alias) {
            Faults.visit("KeyManager.getPrivateKey");
            return new SigningKey((ECPrivateKey) real.getPrivateKey(alias));
        }

        @Override
        public String[] getServerAliases(String keyType, Principal[] issuers) {
            return null;
        }

        @Override
        public String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
            return null;
        }
    }

    /** The JDK reads its value when it signs. */
    record SigningKey(ECPrivateKey real) implements ECPrivateKey {
        @Override
        public BigInteger getS() {
            Faults.visit("PrivateKey.getS");
            return real.getS();
        }

        @Override
        public ECParameterSpec getParams() {
            return real.getParams();
        }

        @Override
        public String getAlgorithm() {
            return real.getAlgorithm();
        }

        @Override
        public String getFormat() {
            return real.getFormat();
        }

        @Override
        public byte[] getEncoded() {
            return real.getEncoded();
        }
    }

    /** Takes the library's log, at every level, until it is closed. */
    static final class Logging extends Handler implements AutoCloseable {
        private final Logger logger = Logger.getLogger("io.pqhttp");

        Logging() {
            logger.setLevel(Level.ALL);
            logger.setUseParentHandlers(false);
            logger.addHandler(this);
        }

        @Override
        public void publish(LogRecord record) {
            Faults.visit("Logger");
        }

        @Override
        public void flush() {}

        @Override
        public void close() {
            logger.removeHandler(this);
        }
    }
}
