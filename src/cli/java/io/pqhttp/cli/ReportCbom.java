package io.pqhttp.cli;

import io.pqhttp.internal.policy.KeyExchanges;
import io.pqhttp.internal.policy.Outcome;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.cyclonedx.Version;
import org.cyclonedx.exception.GeneratorException;
import org.cyclonedx.generators.json.BomJsonGenerator;
import org.cyclonedx.model.Bom;
import org.cyclonedx.model.Component;
import org.cyclonedx.model.Dependency;
import org.cyclonedx.model.Metadata;
import org.cyclonedx.model.Property;
import org.cyclonedx.model.Service;
import org.cyclonedx.model.component.crypto.AlgorithmProperties;
import org.cyclonedx.model.component.crypto.CipherSuite;
import org.cyclonedx.model.component.crypto.CryptoProperties;
import org.cyclonedx.model.component.crypto.ProtocolProperties;
import org.cyclonedx.model.component.crypto.enums.AssetType;
import org.cyclonedx.model.component.crypto.enums.Primitive;
import org.cyclonedx.model.component.crypto.enums.ProtocolType;
import org.cyclonedx.model.metadata.ToolInformation;
import org.jspecify.annotations.Nullable;

/**
 * A report as a CycloneDX cryptographic bill of materials. An application depends on a protocol asset for each kind of
 * call, and that on its AWS service, and on one algorithm for the key exchange and another for authentication.
 */
final class ReportCbom {
    private static final String UNKNOWN = "unknown";

    private final Bom bom = new Bom();
    /** By a kind and a name. A reference is numbered, so that no name from an inventory is part of one. */
    private final Map<List<String>, String> references = new HashMap<>();

    private final Map<String, Set<String>> uses = new LinkedHashMap<>();

    private ReportCbom() {}

    static String of(Report report) throws GeneratorException {
        ReportCbom cbom = new ReportCbom();
        cbom.bom.setSerialNumber("urn:uuid:" + UUID.randomUUID());
        cbom.bom.setMetadata(metadata(report));
        report.applications.values().forEach(cbom::application);
        for (Row row : report.rows) {
            cbom.use(cbom.application(report.applicationOf(row)), cbom.connection(row));
        }
        cbom.uses.forEach((reference, used) -> {
            Dependency dependency = new Dependency(reference);
            used.forEach(other -> dependency.addDependency(new Dependency(other)));
            cbom.bom.addDependency(dependency);
        });
        return new BomJsonGenerator(cbom.bom, Version.VERSION_16).toJsonString();
    }

    private static Metadata metadata(Report report) {
        Component tool = new Component();
        tool.setType(Component.Type.APPLICATION);
        tool.setName("pqhttp");
        tool.setVersion(Main.class.getPackage().getImplementationVersion());
        ToolInformation tools = new ToolInformation();
        tools.setComponents(List.of(tool));

        Metadata metadata = new Metadata();
        metadata.setToolChoice(tools);
        if (report.period.getCount() > 0) {
            metadata.addProperty(property("first", Instant.ofEpochMilli(report.period.getMin())));
            metadata.addProperty(property("last", Instant.ofEpochMilli(report.period.getMax())));
        }
        metadata.addProperty(property("passes", report.objections().isEmpty()));
        report.tolerated().forEach(outcome -> metadata.addProperty(property("allowed", outcome)));
        report.objections().forEach(reason -> metadata.addProperty(property("objection", reason)));
        report.missing.forEach(name -> metadata.addProperty(property("missingApplication", name)));
        report.blindSpots().forEach(spot -> metadata.addProperty(property("blindSpot", spot.sentence())));
        return metadata;
    }

    private static Property property(String name, Object value) {
        return new Property("pqhttp:" + name, Names.visible(value.toString()));
    }

    private void use(String user, String used) {
        uses.computeIfAbsent(user, none -> new LinkedHashSet<>()).add(used);
    }

    /** The reference of a thing, which {@code add} is given if the thing is new. */
    private String once(String kind, String name, Consumer<String> add) {
        return references.computeIfAbsent(List.of(kind, name), key -> {
            String reference = kind + "-" + (references.size() + 1);
            add.accept(reference);
            return reference;
        });
    }

    private Component component(Component.Type type, String reference, String name) {
        Component component = new Component();
        component.setType(type);
        component.setBomRef(reference);
        component.setName(Names.visible(name));
        bom.addComponent(component);
        return component;
    }

    private String application(Application application) {
        return once("application", application.name, reference -> {
            Component component = component(Component.Type.APPLICATION, reference, application.name);
            component.addProperty(property("processes", application.processCount()));
            application.watches().forEach(watch -> component.addProperty(property("watching", watch)));
            application.facts.forEach(
                    (name, values) -> values.forEach(value -> component.addProperty(property(name, value))));
        });
    }

    private String service(String name) {
        return once("service", name, reference -> {
            Service service = new Service();
            service.setBomRef(reference);
            service.setName(Names.visible(name));
            bom.addService(service);
        });
    }

    private String connection(Row row) {
        String reference = "connection-" + (bom.getComponents().size() + 1);
        Component component = component(Component.Type.CRYPTOGRAPHIC_ASSET, reference, row.origin());
        row.withCounts().forEach((name, value) -> component.addProperty(property(name, value)));

        List<String> algorithms = new ArrayList<>();
        if (row.outcome() != Outcome.REFUSED && !row.isPlainHttp()) {
            algorithms.add(algorithm("key-exchange", row.text("keyExchange", UNKNOWN), ReportCbom::keyExchange));
            algorithms.add(
                    algorithm("authentication", row.text("certificateSignature", UNKNOWN), ReportCbom::signature));
        }
        algorithms.forEach(algorithm -> use(reference, algorithm));
        if (!row.service().equals(Row.NO_SERVICE)) {
            use(reference, service(row.service()));
        }

        CryptoProperties crypto = new CryptoProperties();
        crypto.setAssetType(AssetType.PROTOCOL);
        crypto.setProtocolProperties(protocol(row, algorithms));
        component.setCryptoProperties(crypto);
        return reference;
    }

    private static ProtocolProperties protocol(Row row, List<String> algorithms) {
        ProtocolProperties protocol = new ProtocolProperties();
        String name = row.text("protocol", "");
        if (name.startsWith("TLS") || row.origin().startsWith("https:")) {
            protocol.setType(ProtocolType.TLS);
        } else if (name.startsWith("SSH")) {
            protocol.setType(ProtocolType.SSH);
        } else {
            protocol.setType(row.isPlainHttp() ? ProtocolType.OTHER : ProtocolType.UNKNOWN);
        }
        protocol.setVersion(Names.visible(name.replaceFirst("^(TLSv|SSH-)", "")));
        protocol.setCryptoRefArray(algorithms);
        if (row.fields().containsKey("cipher")) {
            CipherSuite suite = new CipherSuite();
            suite.setName(Names.visible(row.text("cipher", UNKNOWN)));
            protocol.setCipherSuites(List.of(suite));
        }
        return protocol;
    }

    private String algorithm(String role, String name, Function<String, AlgorithmProperties> describe) {
        return once(role, name, reference -> {
            AlgorithmProperties algorithm =
                    name.equals(UNKNOWN) ? properties(Primitive.UNKNOWN, null) : describe.apply(name);
            CryptoProperties crypto = new CryptoProperties();
            crypto.setAssetType(AssetType.ALGORITHM);
            crypto.setAlgorithmProperties(algorithm);
            Component component = component(Component.Type.CRYPTOGRAPHIC_ASSET, reference, name);
            component.setCryptoProperties(crypto);
            component.addProperty(property("role", role));
        });
    }

    /** NIST's category is given where a standard sets it, and is 0 for what a quantum computer breaks. */
    private static AlgorithmProperties keyExchange(String name) {
        if (KeyExchanges.isPostQuantum(name)) {
            String lower = name.toLowerCase(Locale.ROOT);
            Primitive primitive = name.startsWith("MLKEM") ? Primitive.KEM : Primitive.COMBINER;
            return lower.contains("mlkem")
                    ? properties(primitive, lower.contains("mlkem1024") ? 5 : 3)
                    : properties(primitive, null);
        }
        if (KeyExchanges.isSike(name)) {
            return properties(Primitive.COMBINER, 0);
        }
        if (name.equals("RSA")) {
            return properties(Primitive.PKE, 0);
        }
        return name.matches("(?i)x25519|x448|secp\\d+r1|ffdhe\\d+|(ec)?dhe?|(curve\\d+|ecdh-sha2|diffie-hellman)-.*")
                ? properties(Primitive.KEY_AGREE, 0)
                : properties(Primitive.UNKNOWN, null);
    }

    private static AlgorithmProperties signature(String name) {
        Integer level = switch (name) {
            case "ML-DSA-44" -> Integer.valueOf(2);
            case "ML-DSA-65" -> Integer.valueOf(3);
            case "ML-DSA-87" -> Integer.valueOf(5);
            default -> name.matches("(?i).*(rsa|ecdsa|withdsa|ed25519|ed448).*") ? Integer.valueOf(0) : null;
        };
        return properties(Primitive.SIGNATURE, level);
    }

    private static AlgorithmProperties properties(Primitive primitive, @Nullable Integer level) {
        AlgorithmProperties algorithm = new AlgorithmProperties();
        algorithm.setPrimitive(primitive);
        algorithm.setNistQuantumSecurityLevel(level);
        return algorithm;
    }
}
