package io.pqhttp.testing;

import java.security.KeyPair;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERTaggedObject;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.CertificatePolicies;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralSubtree;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.NameConstraints;
import org.bouncycastle.asn1.x509.PolicyInformation;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;

/** A host, what its server sends and what the client trusts: mostly sound, with a few oddities that a seed picks. */
public final class RandomChain {
    private static final Duration DAY = Duration.ofDays(1);
    private static final KeyPair LEAF_KEYS = Cert.keys("RSA", 2048);
    private static final KeyPair RSA_768 = Cert.keys("RSA", 768);
    private static final KeyPair RSA_1024 = Cert.keys("RSA", 1024);

    /** A host, then a name in its certificate. */
    private static final String[][] HOSTS = {
        {"api.pqhttp.test", "API.Pqhttp.TEST"},
        {"api.pqhttp.test.", "api.pqhttp.test"},
        {"api.pqhttp.test", "api.pqhttp.test."},
        {"api.pqhttp.test", "*.pqhttp.test"},
        {"api.pqhttp.test", "a*.pqhttp.test"},
        {"api.pqhttp.test", "*i.pqhttp.test"},
        {"api.pqhttp.test", "api.*.test"},
        {"api.pqhttp.test", "*.*.test"},
        {"api.pqhttp.test", "other.pqhttp.test"},
        {"a.b.pqhttp.test", "*.pqhttp.test"},
        {"pqhttp.test", "*.pqhttp.test"},
        {"bucket.s3.amazonaws.com", "*.S3.amazonaws.com"},
        {"my.bucket.s3.amazonaws.com", "*.s3.amazonaws.com"},
        {"bucket.minio", "*.minio"},
        {"minio", "minio"},
        {"minio", "*"},
        {"xn--caf-dma.test", "xn--caf-dma.test"},
        {"xn--caf-dma.test", "xn--*.test"},
        {"127.0.0.1", "127.0.0.1"},
        {"127.0.0.1", "127.0.0.2"},
        {"127.0.0.1", "*.0.0.1"},
    };

    private final Random random;
    private final Supplier<KeyPair> issuerKeys;
    private final List<String> oddities = new ArrayList<>();
    private final List<Cert> sent = new ArrayList<>();
    private final List<Cert> trusted = new ArrayList<>();
    private final boolean keyIdentifiers;
    private final boolean policies;
    private final String host;

    public RandomChain(Random random) {
        this(random, () -> Cert.keys("EC", 256));
    }

    public RandomChain(Random random, Supplier<KeyPair> issuerKeys) {
        this.issuerKeys = issuerKeys;
        this.random = random;
        keyIdentifiers = odd(2, "key identifiers");
        policies = odd(6, "policies");
        String[] names = odd(3, "names") ? pick(HOSTS) : HOSTS[0];
        host = names[0];
        oddities.add(host + " as " + names[1]);

        Cert root = ca("root", null);
        Cert issuer = root;
        for (int i = random.nextInt(3); i > 0; i--) {
            issuer = ca("middle " + i, issuer);
        }
        Cert leaf = leaf(names[1], odd(20, "self-signed") ? null : issuer);
        sent.addAll(leaf.chain());
        chooseAnchors(root, issuer, leaf);
        disturbOrder(root);
    }

    public String host() {
        return host;
    }

    /** The leaf is first. */
    public List<Cert> sent() {
        return sent;
    }

    public Cert[] trusted() {
        return trusted.toArray(Cert[]::new);
    }

    @Override
    public String toString() {
        return oddities.toString();
    }

    private boolean odd(int oneIn, String oddity) {
        return random.nextInt(oneIn) == 0 && oddities.add(oddity);
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        int index = random.nextInt(choices.length);
        oddities.add("#" + index);
        return choices[index];
    }

    private Cert ca(String name, Cert issuer) {
        Cert.Builder ca = odd(40, name + " has no extensions") ? Cert.named(name) : Cert.ca(name);
        if (odd(8, name + " constraints")) {
            ca.extension(
                    Extension.basicConstraints,
                    pick(new BasicConstraints(0), new BasicConstraints(1), new BasicConstraints(false)));
        }
        if (odd(30, name + " may not sign")) {
            ca.extension(Extension.keyUsage, new KeyUsage(KeyUsage.cRLSign));
        }
        if (odd(8, name + " name constraints")) {
            GeneralSubtree[] tree = {
                new GeneralSubtree(pick(
                        new GeneralName(GeneralName.dNSName, "pqhttp.test"),
                        new GeneralName(GeneralName.dNSName, ".pqhttp.test"),
                        new GeneralName(GeneralName.dNSName, "other.test"),
                        new GeneralName(GeneralName.iPAddress, "127.0.0.0/8")))
            };
            ca.extension(
                    Extension.nameConstraints, pick(new NameConstraints(tree, null), new NameConstraints(null, tree)));
        }
        if (policies && odd(2, name + " requires a policy")) {
            ca.extension(
                    Extension.policyConstraints, new DERSequence(new DERTaggedObject(false, 0, new ASN1Integer(0))));
        }
        KeyPair keys = odd(6, name + " key")
                ? pick(RSA_768, RSA_1024, Cert.keys("EC", 384), Cert.keys("Ed25519", 255))
                : issuerKeys.get();
        return issue(name, ca, keys, issuer);
    }

    private Cert leaf(String name, Cert issuer) {
        Cert.Builder leaf = Cert.leaf(name);
        if (odd(8, "key usage")) {
            int usage = pick(KeyUsage.digitalSignature, KeyUsage.keyEncipherment, KeyUsage.nonRepudiation);
            leaf.extension(Extension.keyUsage, new KeyUsage(usage));
        }
        return issue("leaf", leaf, LEAF_KEYS, issuer);
    }

    /** With the oddities that any certificate may have. */
    private Cert issue(String name, Cert.Builder builder, KeyPair keys, Cert issuer) {
        if (odd(25, name + " expired")) {
            builder.valid(DAY.multipliedBy(-9), DAY.negated());
        } else if (odd(50, name + " not yet valid")) {
            builder.valid(DAY, DAY.multipliedBy(9));
        }
        if (odd(8, name + " extended key usage")) {
            KeyPurposeId purpose = pick(
                    KeyPurposeId.id_kp_serverAuth,
                    KeyPurposeId.id_kp_clientAuth,
                    KeyPurposeId.anyExtendedKeyUsage,
                    KeyPurposeId.id_kp_nsSGC);
            builder.optionalExtension(Extension.extendedKeyUsage, new ExtendedKeyUsage(purpose));
        }
        if (odd(50, name + " unknown critical extension")) {
            builder.extension(new ASN1ObjectIdentifier("2.999.1"), DERNull.INSTANCE);
        }
        if (policies) {
            String policy = pick("2.999.2", "2.999.2", "2.999.3", "2.5.29.32.0");
            builder.optionalExtension(
                    Extension.certificatePolicies,
                    new CertificatePolicies(new PolicyInformation(new ASN1ObjectIdentifier(policy))));
        }
        if (odd(10, name + " hash")) {
            builder.hash(pick("SHA1", "SHA224", "SHA384", "SHA3-256"));
        }
        if (keyIdentifiers) {
            KeyPair named = odd(30, name + " names another key") ? RSA_768 : issuer == null ? keys : issuer.keys();
            builder.optionalExtension(Extension.subjectKeyIdentifier, new SubjectKeyIdentifier(identifier(keys)))
                    .optionalExtension(Extension.authorityKeyIdentifier, new AuthorityKeyIdentifier(identifier(named)));
        }
        boolean forged = issuer != null && odd(50, name + " forged");
        return builder.keys(keys)
                .issuedBy(forged ? new Cert(issuer.certificate(), issuerKeys.get(), issuer.issuer()) : issuer);
    }

    private static byte[] identifier(KeyPair keys) {
        return Integer.toHexString(keys.getPublic().hashCode()).getBytes();
    }

    private void chooseAnchors(Cert root, Cert issuer, Cert leaf) {
        trusted.add(Cert.ca("unrelated").selfSigned());
        if (odd(6, "cross-signed")) {
            Cert older = ca("older root", null);
            sent.add(issue("cross-signature", Cert.ca("root"), root.keys(), older));
            trusted.addAll(pick(List.of(older), List.of(older), List.of(root), List.of(older, root)));
        } else if (odd(6, "other anchor")) {
            trusted.addAll(pick(List.of(issuer), List.of(leaf), List.<Cert>of()));
        } else if (odd(6, "root reissued with its name spelled otherwise")) {
            trusted.add(Cert.ca(pick("ROOT", "\uff52oot", "r oot"))
                    .keys(root.keys())
                    .selfSigned());
        } else {
            trusted.add(root);
        }
        if (odd(4, "twin root")) {
            trusted.add(issue("twin", Cert.ca("root"), issuerKeys.get(), null));
        }
        Collections.shuffle(trusted, random);
    }

    private void disturbOrder(Cert root) {
        if (sent.size() > 1 && odd(15, "one is missing")) {
            sent.remove(1 + random.nextInt(sent.size() - 1));
        }
        if (odd(5, "root is sent")) {
            sent.add(root);
        }
        if (odd(10, "one is sent twice")) {
            sent.add(sent.get(random.nextInt(sent.size())));
        }
        if (odd(8, "twin issuer is sent")) {
            sent.add(1, Cert.ca("middle 1").issuedBy(root));
        }
        if (odd(4, "shuffled")) {
            Collections.shuffle(sent.subList(1, sent.size()), random);
        }
    }
}
