package io.pqhttp.internal.policy;

import io.pqhttp.internal.origin.Origin;
import java.security.cert.X509Certificate;
import org.jspecify.annotations.Nullable;

/**
 * One kind of call, which an inventory counts as one. It must hold no path, header or secret. What is null does not
 * apply, or is not known.
 *
 * @param client the HTTP client's name in the SDK, or {@code PqSftp}
 * @param engine which of our implementations made the connection, or null for another client
 * @param fipsModule the name and version of the FIPS module that it ran on
 * @param protocol such as {@code TLSv1.3}
 * @param service the AWS service, such as {@code kms}
 * @param certificateSignature the algorithm that the server's certificate is signed with, or that of an SSH host key
 */
public record Traffic(
        String origin,
        String client,
        @Nullable String engine,
        @Nullable String fipsModule,
        @Nullable String protocol,
        @Nullable String keyExchange,
        Outcome outcome,
        @Nullable String service,
        @Nullable String cipher,
        @Nullable String certificateSignature) {

    /** The {@code clientName()} of both our HTTP clients. */
    public static final String OUR_CLIENT = "PqHttp";

    /** With no service, cipher or signature yet. */
    public Traffic(
            String origin,
            String client,
            @Nullable String engine,
            @Nullable String fipsModule,
            @Nullable String protocol,
            @Nullable String keyExchange,
            Outcome outcome) {
        this(origin, client, engine, fipsModule, protocol, keyExchange, outcome, null, null, null);
    }

    public static Traffic ofOtherClient(Origin origin, String client, Outcome outcome) {
        return new Traffic(origin.toString(), client, null, null, null, null, outcome);
    }

    /** Stands for calls with this outcome whose origin and client an inventory cannot give. */
    public static Traffic anonymous(Outcome outcome) {
        return new Traffic("*", "*", null, null, null, null, outcome);
    }

    public Traffic withService(@Nullable String name) {
        return new Traffic(
                origin, client, engine, fipsModule, protocol, keyExchange, outcome, name, cipher, certificateSignature);
    }

    public Traffic withHandshake(@Nullable String cipherName, @Nullable String signature) {
        return new Traffic(
                origin, client, engine, fipsModule, protocol, keyExchange, outcome, service, cipherName, signature);
    }

    /** The algorithm that a certificate is signed with. JDK 17 knows ML-DSA only by number. */
    public static String signatureOf(X509Certificate certificate) {
        return switch (certificate.getSigAlgOID()) {
            case "2.16.840.1.101.3.4.3.17" -> "ML-DSA-44";
            case "2.16.840.1.101.3.4.3.18" -> "ML-DSA-65";
            case "2.16.840.1.101.3.4.3.19" -> "ML-DSA-87";
            default -> certificate.getSigAlgName();
        };
    }
}
