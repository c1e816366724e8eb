package io.pqhttp.internal.policy;

/** What a process says of itself in an inventory, as it comes to know it. Each can have several values. */
public enum Fact {
    /** Why the key exchange may have protected nothing, such as {@link #KEY_LOG}. It fails the gate. */
    SECRECY_VOIDED_BY("secrecyVoidedBy"),
    /** A hook of the agent that did not take. It fails the gate. */
    FAILED_HOOKS("failedHooks"),
    /** {@link #AGENT}, {@link #INTERCEPTOR} or {@link #CLIENTS}. */
    WATCHING("watching"),
    REQUIRE_POST_QUANTUM("requirePostQuantum"),
    OTHER_CLIENTS("otherClients"),
    EXEMPT_HOSTS("exemptHosts"),
    EXEMPT_CLIENTS("exemptClients"),
    BUILDER_REQUIRES("builderRequiresPostQuantum"),
    BUILDER_EXEMPT_HOSTS("builderExemptHosts");

    public static final String AGENT = "agent";
    public static final String INTERCEPTOR = "interceptor";
    public static final String CLIENTS = "clients";

    public static final String KEY_LOG = "key-log";
    public static final String TRUST_ALL = "trust-all-certificates";
    public static final String ANY_HOST_KEY = "trust-all-host-keys";

    /** Its name in an inventory. */
    public final String field;

    Fact(String field) {
        this.field = field;
    }
}
