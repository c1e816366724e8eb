package io.pqhttp.testing;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.Provider;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Date;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** A generated certificate with its key. {@code issuer} is null for a root. */
public record Cert(X509Certificate certificate, KeyPair keys, Cert issuer) {
    public static final String PASSWORD = "test-only";

    private static final AtomicLong SERIAL = new AtomicLong(1);

    public static Builder ca(String name) {
        return new Builder(name)
                .extension(Extension.basicConstraints, new BasicConstraints(true))
                .extension(Extension.keyUsage, new KeyUsage(KeyUsage.keyCertSign));
    }

    /** For host names and IP addresses. */
    public static Builder leaf(String... hosts) {
        GeneralName[] names = Arrays.stream(hosts)
                .map(host ->
                        new GeneralName(IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host))
                .toArray(GeneralName[]::new);
        return new Builder("leaf").extension(Extension.subjectAlternativeName, new GeneralNames(names));
    }

    public static Builder named(String commonName) {
        return new Builder(commonName);
    }

    public static KeyPair keys(String algorithm, int bits) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
            generator.initialize(bits);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Such as ML-DSA-65, which JDK 17 does not have. */
    public static KeyPair postQuantumKeys(String algorithm) {
        try {
            return KeyPairGenerator.getInstance(algorithm, Bouncy.PROVIDER).generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Slow to start, so made only when it is needed. */
    private static final class Bouncy {
        static final Provider PROVIDER = new BouncyCastleProvider();
    }

    /** Itself and its issuers, without the root unless it is one. */
    public List<Cert> chain() {
        List<Cert> chain = new ArrayList<>(List.of(this));
        for (Cert next = issuer; next != null && next.issuer != null; next = next.issuer) {
            chain.add(next);
        }
        return chain;
    }

    public Cert root() {
        return issuer == null ? this : issuer.root();
    }

    public static X509Certificate[] certificates(List<Cert> chain) {
        return chain.stream().map(Cert::certificate).toArray(X509Certificate[]::new);
    }

    public static String pem(List<Cert> chain) {
        return String.join("", chain.stream().map(Cert::pem).toList());
    }

    public String pem() {
        try {
            return block("CERTIFICATE", certificate.getEncoded());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public String keyPem() {
        return block("PRIVATE KEY", keys.getPrivate().getEncoded());
    }

    private static String block(String label, byte[] der) {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
    }

    /** A PEM file that goes when the JVM exits. */
    public static Path bundle(Cert... certs) {
        try {
            Path file = Files.createTempFile("trusted", ".pem");
            file.toFile().deleteOnExit();
            return Files.writeString(file, pem(List.of(certs)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static KeyStore store(String type, boolean withKeys, Cert... certs)
            throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(type);
        store.load(null, null);
        for (int i = 0; i < certs.length; i++) {
            if (withKeys) {
                store.setKeyEntry(
                        "key" + i, certs[i].keys.getPrivate(), PASSWORD.toCharArray(), certificates(certs[i].chain()));
            } else {
                store.setCertificateEntry("ca" + i, certs[i].certificate);
            }
        }
        return store;
    }

    /** A copy of a store that holds this certificate in DER, in which its key no longer parses. */
    public byte[] damagedIn(byte[] store) {
        String key = new String(certificate().getPublicKey().getEncoded(), StandardCharsets.ISO_8859_1);
        byte[] damaged = store.clone();
        damaged[new String(store, StandardCharsets.ISO_8859_1).indexOf(key)]++;
        return damaged;
    }

    public static Path save(KeyStore store, Path file) throws IOException, GeneralSecurityException {
        try (OutputStream out = Files.newOutputStream(file)) {
            store.store(out, PASSWORD.toCharArray());
        }
        return file;
    }

    /** By default a P-256 key, valid from yesterday for a month. */
    public static final class Builder {
        private final String name;
        private final Map<ASN1ObjectIdentifier, ASN1Encodable> extensions = new LinkedHashMap<>();
        private final Set<ASN1ObjectIdentifier> notCritical = new HashSet<>(Set.of(Extension.subjectAlternativeName));
        private KeyPair keys;
        private Duration from = Duration.ofDays(-1);
        private Duration until = Duration.ofDays(30);
        private String hash = "SHA256";

        private Builder(String name) {
            this.name = name;
        }

        public Builder keys(KeyPair pair) {
            keys = pair;
            return this;
        }

        public Builder rsa() {
            return keys(Cert.keys("RSA", 2048));
        }

        /** Counted from now. */
        public Builder valid(Duration start, Duration end) {
            from = start;
            until = end;
            return this;
        }

        public Builder hash(String algorithm) {
            hash = algorithm;
            return this;
        }

        public Builder extension(ASN1ObjectIdentifier id, ASN1Encodable value) {
            extensions.put(id, value);
            return this;
        }

        public Builder optionalExtension(ASN1ObjectIdentifier id, ASN1Encodable value) {
            notCritical.add(id);
            return extension(id, value);
        }

        public Cert selfSigned() {
            return issuedBy(null);
        }

        public Cert issuedBy(Cert issuer) {
            KeyPair own = keys != null ? keys : Cert.keys("EC", 256);
            X500Name subject = new X500Name("CN=" + name);
            KeyPair signer = issuer == null ? own : issuer.keys;
            JcaX509v3CertificateBuilder builder = new JcaX509v3CertificateBuilder(
                    issuer == null
                            ? subject
                            : X500Name.getInstance(
                                    issuer.certificate.getSubjectX500Principal().getEncoded()),
                    BigInteger.valueOf(SERIAL.incrementAndGet()),
                    Date.from(Instant.now().plus(from)),
                    Date.from(Instant.now().plus(until)),
                    subject,
                    own.getPublic());
            try {
                for (Map.Entry<ASN1ObjectIdentifier, ASN1Encodable> entry : extensions.entrySet()) {
                    boolean critical = !notCritical.contains(entry.getKey());
                    builder.addExtension(entry.getKey(), critical, entry.getValue());
                }
                String kind = signer.getPublic().getAlgorithm();
                JcaContentSignerBuilder signing = kind.startsWith("ML-DSA") || kind.startsWith("SLH-DSA")
                        ? new JcaContentSignerBuilder(kind).setProvider(Bouncy.PROVIDER)
                        : new JcaContentSignerBuilder(signature(kind));
                X509Certificate made = new JcaX509CertificateConverter()
                        .getCertificate(builder.build(signing.build(signer.getPrivate())));
                return new Cert(made, own, issuer);
            } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
                throw new IllegalStateException(e);
            }
        }

        private String signature(String kindOfKey) {
            return switch (kindOfKey) {
                case "RSA" -> hash + "withRSA";
                case "EC" -> hash + "withECDSA";
                default -> "Ed25519";
            };
        }
    }
}
