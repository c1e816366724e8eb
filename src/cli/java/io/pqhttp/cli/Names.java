package io.pqhttp.cli;

import io.pqhttp.internal.base.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes text from an inventory fit for a document, which unlike a terminal can show any letter. */
final class Names {
    private static final Pattern UNSEEN = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

    private Names() {}

    /** Spells out control characters, and those that are invisible or turn the text around. */
    static String visible(String text) {
        return UNSEEN.matcher(text).replaceAll(unseen -> Matcher.quoteReplacement(Text.escape(unseen.group())));
    }
}
