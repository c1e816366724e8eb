package io.pqhttp.agent.core;

/** What a hook is for. {@link Dispatcher} carries it out. */
enum Action {
    JUDGE_HANDSHAKE(Place.EXIT, true),
    COUNT_HANDSHAKE(Place.ENTRY, true),
    /** Notes which client a TLS connection is being made for, while that client is on the stack. */
    NOTE_OWNER(Place.EXIT, false),
    JUDGE_OTHER_STACK(Place.ENTRY, true),
    JUDGE_CRT(Place.EXIT, true),
    JUDGE_CRT_REQUEST(Place.ENTRY, true),
    JUDGE_CALL(Place.EXIT, true),
    NOTE_CALL_BEGINS(Place.ENTRY, false),
    MOVE_CLIENT(Place.INSTEAD, false),
    MOVE_S3_CRT(Place.INSTEAD, false),
    FORWARD(Place.FORWARD, false),
    NOTE_CONNECTION_FACTORY(Place.ENTRY, false),
    /** Has a program's own copy of pqhttp write to the inventory as the same process. */
    SHARE_PROCESS_ID(Place.EXIT, false),
    SKIP(Place.SKIP, false);

    /** Where in a method the hook runs. */
    enum Place {
        ENTRY,
        /** Before each return from a void method. */
        EXIT,
        /** At entry. The method returns what the hook gives, unless that is null. */
        INSTEAD,
        /** No hook runs: the method is passed on to the client that a {@link Shell} holds. */
        FORWARD,
        /** No hook runs: the void method returns at once. */
        SKIP
    }

    final Place place;

    /** Whether traffic passes unseen without it. */
    final boolean guards;

    Action(Place place, boolean guards) {
        this.place = place;
        this.guards = guards;
    }
}
