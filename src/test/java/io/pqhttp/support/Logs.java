package io.pqhttp.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Gathers what the library logs through slf4j, at every level, in place of printing it. */
public final class Logs extends Handler implements AutoCloseable {
    private static final Logger LOGGER = Logger.getLogger("io.pqhttp");

    private final List<LogRecord> records = new CopyOnWriteArrayList<>();

    Logs() {
        LOGGER.setLevel(Level.ALL);
        LOGGER.setUseParentHandlers(false);
        LOGGER.addHandler(this);
    }

    public List<String> at(Level level) {
        return records.stream()
                .filter(record -> record.getLevel() == level)
                .map(record -> record.getMessage() + (record.getThrown() == null ? "" : ": " + record.getThrown()))
                .toList();
    }

    public String all() {
        return at(Level.FINE) + " " + at(Level.WARNING) + " " + at(Level.SEVERE);
    }

    public void assertNoErrorAndClear() {
        assertThat(at(Level.SEVERE)).isEmpty();
        clear();
    }

    public void clear() {
        records.clear();
    }

    @Override
    public void publish(LogRecord record) {
        if (isLoggable(record)) {
            records.add(record);
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        LOGGER.removeHandler(this);
    }
}
