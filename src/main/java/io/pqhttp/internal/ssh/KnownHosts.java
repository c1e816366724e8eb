package io.pqhttp.internal.ssh;

import java.io.IOException;
import java.net.SocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.sshd.client.config.hosts.KnownHostEntry;
import org.apache.sshd.client.keyverifier.KnownHostsServerKeyVerifier;
import org.apache.sshd.client.keyverifier.RejectAllServerKeyVerifier;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.NamedFactory;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.signature.Signature;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.jspecify.annotations.Nullable;

/**
 * MINA's check of known_hosts, for one connection. It never writes the file. Unlike MINA's own it goes by the host's
 * name alone, since whoever forges a DNS answer chooses the address, and it can say why it refused.
 */
final class KnownHosts extends KnownHostsServerKeyVerifier {
    static final String NEEDS_ED25519 =
            "MINA SSHD reads Ed25519 keys only with org.bouncycastle:bcprov-jdk18on or net.i2p.crypto:eddsa";

    private final String host;
    private final List<HostEntryPair> entries = new ArrayList<>();
    private final List<String> remarks = new ArrayList<>();
    private volatile @Nullable String refusal;

    KnownHosts(Path file, String host, int port) throws IOException {
        super(RejectAllServerKeyVerifier.INSTANCE, file);
        this.host = port == SshConnector.SSH_PORT ? host : "[" + host + "]:" + port;
        if (!Files.exists(file)) {
            remarks.add("There is no such file");
            return;
        }
        List<String> lines = new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
                .replace("\ufeff", "")
                .lines()
                .toList();
        for (int i = 0; i < lines.size(); i++) {
            read(lines.get(i), i + 1, host, port);
        }
    }

    /** Like OpenSSH, it passes over a line that it cannot use. */
    private void read(String line, int number, String name, int port) {
        try {
            KnownHostEntry entry =
                    KnownHostEntry.parseKnownHostEntry(line.strip().replace('\t', ' '));
            if (entry == null || !entry.isHostMatch(name, port)) {
                return;
            }
            if (entry.getKeyEntry().getKeyType().equals("ssh-ed25519") && !SecurityUtils.isEDDSACurveSupported()) {
                remarks.add("Line " + number + " was passed over: " + NEEDS_ED25519);
            } else {
                entries.add(new HostEntryPair(entry, resolveHostKey(null, entry, getFallbackPublicKeyEntryResolver())));
            }
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            remarks.add("Line " + number + " could not be read");
        }
    }

    /** With the kinds of key on file first, or a server that has several would show one that is not. */
    List<NamedFactory<Signature>> prefer(List<NamedFactory<Signature>> algorithms) {
        boolean hasAuthority = entries.stream().anyMatch(pair -> hasMarker(pair, "cert-authority"));
        Set<String> onFile = entries.stream()
                .filter(pair -> hasMarker(pair, null))
                .map(pair -> pair.getHostEntry().getKeyEntry().getKeyType())
                .collect(Collectors.toSet());
        return algorithms.stream()
                .filter(algorithm -> hasAuthority || !KeyUtils.isCertificateAlgorithm(algorithm.getName()))
                .sorted(Comparator.comparing(algorithm -> !KeyUtils.isCertificateAlgorithm(algorithm.getName())
                        && !onFile.contains(KeyUtils.getCanonicalKeyType(algorithm.getName()))))
                .toList();
    }

    private static boolean hasMarker(HostEntryPair pair, @Nullable String marker) {
        return Objects.equals(marker, pair.getHostEntry().getMarker());
    }

    @Override
    protected List<HostEntryPair> findKnownHostEntries(
            ClientSession session, SocketAddress address, Collection<HostEntryPair> ofThisHost) {
        return entries;
    }

    @Override
    public boolean acceptModifiedServerKey(
            ClientSession session, SocketAddress address, KnownHostEntry entry, PublicKey expected, PublicKey actual) {
        return false;
    }

    @Override
    public boolean verifyServerKey(ClientSession session, SocketAddress address, PublicKey key) {
        if (acceptKnownHostEntries(session, address, key, entries)) {
            return true;
        }
        boolean revoked = entries.stream()
                .anyMatch(pair -> hasMarker(pair, "revoked") && KeyUtils.compareKeys(pair.getServerKey(), key));
        String verdict = revoked ? "is revoked in " : entries.isEmpty() ? "is not in " : "differs from the one in ";
        String advice = entries.isEmpty()
                ? "Check it with the server's owner, and add a line for " + host
                : "Someone may be in the middle";
        refusal = Stream.concat(
                        Stream.of(
                                "its host key, " + KeyUtils.getKeyType(key) + " " + KeyUtils.getFingerPrint(key) + ", "
                                        + verdict + getPath(),
                                advice),
                        remarks.stream().limit(3))
                .collect(Collectors.joining(". "));
        return false;
    }

    @Nullable
    String refusal() {
        return refusal;
    }
}
