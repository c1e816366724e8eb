package io.pqhttp.internal.ssh;

import io.pqhttp.internal.ssh.KnownHostsLine.Marker;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PublicKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.sshd.client.config.hosts.KnownHostHashValue;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.NamedFactory;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.OpenSshCertificate;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.common.signature.Signature;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.apache.sshd.core.CoreModuleProperties;
import org.jspecify.annotations.Nullable;

/**
 * Judges one host's key by a known_hosts file, as OpenSSH does, and can say why it refused. It goes by the host's name
 * alone, since whoever forges a DNS answer chooses the address. It never writes the file.
 */
final class KnownHosts implements HostCheck {
    private static final int MAX_REMARKS = 3;

    /** The key of a line that matches this host. */
    record Entry(int line, Marker marker, PublicKey key) {}

    private final Path file;
    private final String name;
    private final List<Entry> entries = new ArrayList<>();
    /** What may explain a refusal, such as lines that were passed over. */
    private final List<String> remarks = new ArrayList<>();

    /** {@code host} is in lower case. */
    KnownHosts(Path file, String host, int port) throws IOException {
        this.file = file;
        name = KnownHostHashValue.createHostPattern(host, port);
        if (Files.notExists(file)) {
            remarks.add("There is no such file");
            return;
        }
        String text;
        try {
            text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replace("\ufeff", "");
        } catch (IOException e) {
            throw new IOException("knownHosts " + file + " cannot be read: " + e, e);
        }
        int number = 0;
        for (String line : text.lines().map(String::strip).toList()) {
            number++;
            if (!line.isEmpty() && !line.startsWith("#")) {
                read(line, number, host);
            }
        }
    }

    /** Like OpenSSH, it passes over a line that it cannot use. */
    private void read(String text, int number, String host) {
        try {
            KnownHostsLine line = KnownHostsLine.parse(text);
            if (!line.matches(name)) {
                if (line.marker() != Marker.REVOKED && line.matches(host)) {
                    remarks.add("Line " + number + " is for port 22");
                }
            } else if (line.keyType().startsWith(KeyPairProvider.SSH_ED25519)
                    && !SecurityUtils.isEDDSACurveSupported()) {
                remarks.add("Line " + number + " was passed over: " + Identities.NEEDS_ED25519);
            } else {
                entries.add(new Entry(number, line.marker(), line.key()));
            }
        } catch (IOException | RuntimeException e) {
            remarks.add("Line " + number + " could not be read");
        }
    }

    List<Entry> entries() {
        return entries;
    }

    private Stream<PublicKey> keys(Marker marker) {
        return entries.stream().filter(entry -> entry.marker() == marker).map(Entry::key);
    }

    private boolean has(Marker marker) {
        return keys(marker).findAny().isPresent();
    }

    @Override
    public void configure(ClientSession session) {
        session.setSignatureFactories(prefer(session.getSignatureFactories()));
        // As in OpenSSH, a key that is on file needs no valid certificate. With none, MINA's error names the fault.
        CoreModuleProperties.ABORT_ON_INVALID_CERTIFICATE.set(session, !has(Marker.NONE));
    }

    /**
     * The host key algorithms to offer. Those that the file can vouch for come first, or a server with several keys
     * would show one that is not on file. Within that the order is OpenSSH's, so that both are shown the same key.
     */
    private List<NamedFactory<Signature>> prefer(List<NamedFactory<Signature>> algorithms) {
        // A revoked key may be the authority of the host's certificate. Most authorities are Ed25519, and MINA fails
        // on a certificate that it cannot parse, so none is asked for without a reason.
        boolean wantsCertificate =
                has(Marker.CERT_AUTHORITY) || (has(Marker.REVOKED) && SecurityUtils.isEDDSACurveSupported());
        return algorithms.stream()
                .filter(algorithm -> wantsCertificate || !KeyUtils.isCertificateAlgorithm(algorithm.getName()))
                .sorted(Comparator.comparing(
                        NamedFactory::getName,
                        Comparator.comparingInt(this::rank)
                                .thenComparing(algorithm -> !KeyUtils.isCertificateAlgorithm(algorithm))
                                .thenComparing(algorithm -> !algorithm.startsWith(KeyPairProvider.SSH_ED25519))))
                .toList();
    }

    /** 0 if the file can vouch for a key of this algorithm, 1 if those that it lists are revoked, and otherwise 2. */
    private int rank(String algorithm) {
        if (KeyUtils.isCertificateAlgorithm(algorithm) && has(Marker.CERT_AUTHORITY)) {
            return 0;
        }
        String type = KeyUtils.getCanonicalKeyType(Algorithms.withoutCertificate(algorithm));
        return keys(Marker.NONE)
                .filter(key -> type.equals(KeyUtils.getKeyType(key)))
                .mapToInt(key -> lists(Marker.REVOKED, key) ? 1 : 0)
                .min()
                .orElse(2);
    }

    @Override
    public @Nullable String refusal(ClientSession session, PublicKey shown, @Nullable OpenSshCertificate sent) {
        PublicKey key = bare(shown);
        if (lists(Marker.REVOKED, key)) {
            return withRemarks("is revoked in " + file + ". Someone may be in the middle");
        }
        if (sent != null && lists(Marker.REVOKED, sent.getCaPubKey())) {
            return withRemarks("is certified by an authority that is revoked in " + file);
        }
        PublicKey authority = shown instanceof OpenSshCertificate valid ? valid.getCaPubKey() : null;
        if ((authority != null && lists(Marker.CERT_AUTHORITY, authority))
                || keys(Marker.NONE).anyMatch(listed -> KeyUtils.compareKeys(listed, key))) {
            return null;
        }
        String verdict = has(Marker.NONE)
                ? "differs from the one in " + file + ". Someone may be in the middle"
                : "is not in " + file
                        + ", which is read as UTF-8. Check it with the server's owner, and add a line for " + name;
        if (authority != null) {
            verdict += ". Its certificate's authority, " + KeyUtils.getFingerPrint(authority)
                    + ", has no @cert-authority line for it";
        }
        return withRemarks(verdict);
    }

    private boolean lists(Marker marker, PublicKey key) {
        return keys(marker).anyMatch(listed -> KeyUtils.compareKeys(bare(listed), key));
    }

    static PublicKey bare(PublicKey key) {
        return key instanceof OpenSshCertificate certificate ? certificate.getCertPubKey() : key;
    }

    private String withRemarks(String verdict) {
        return Stream.concat(Stream.of(verdict), remarks.stream().limit(MAX_REMARKS))
                .collect(Collectors.joining(". "));
    }
}
