package io.pqhttp.cli;

import java.util.Collection;

/**
 * Something that a report tells its reader.
 *
 * @param advice what to do about it, or empty
 * @param applications those that it concerns, or none if it is about the whole report
 * @param calls how many calls it concerns, or 0 if it is not about calls
 */
record Finding(String text, String advice, Collection<String> applications, long calls) {
    Finding(String text, Collection<String> applications) {
        this(text, "", applications, 0);
    }

    /** The text, and all its applications. */
    String sentence() {
        return text + (applications.isEmpty() ? "" : " Applications: " + String.join(", ", applications));
    }
}
