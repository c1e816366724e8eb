package io.pqhttp.internal.policy;

import java.util.Locale;

/** What became of a call, as far as the post-quantum policy goes. */
public enum Outcome {
    POST_QUANTUM,
    /** We carried it, over a key exchange that is not post-quantum or over plain http. */
    CLASSICAL,
    /** It would be classical or not covered, but its host or its client is exempt. */
    EXEMPT,
    /** Nothing was sent. */
    REFUSED,
    /** Another HTTP client carried it, so its key exchange is not known. */
    NOT_COVERED;

    /** As an inventory spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
