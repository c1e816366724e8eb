package io.pqhttp.internal.trust;

import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import org.jspecify.annotations.Nullable;

/** Loads a store as JSSE's system properties describe one: a path or NONE, and its Type, Provider and Password. */
final class KeyStores {
    private static final int MAX_FILE_BYTES = 64 * 1024 * 1024;

    private KeyStores() {}

    static @Nullable String property(String name) {
        String value = System.getProperty(name);
        return value == null || value.isEmpty() ? null : value;
    }

    /** Null for NONE, which is a store with no file, such as a token. */
    static byte @Nullable [] read(String path) throws IOException {
        if (path.equals("NONE")) {
            return null;
        }
        try (InputStream in = new FileInputStream(path)) {
            byte[] file = in.readNBytes(MAX_FILE_BYTES + 1);
            if (file.length > MAX_FILE_BYTES) {
                throw new IOException("it passes the limit of " + MAX_FILE_BYTES + " bytes");
            }
            return file;
        }
    }

    /** Null stands for a property that is not set. */
    record Format(
            @Nullable String type,
            @Nullable String provider,
            @Nullable String password) {
        static final Format DEFAULT = new Format(null, null, null);

        static Format of(String storeProperty) {
            return new Format(
                    property(storeProperty + "Type"),
                    property(storeProperty + "Provider"),
                    System.getProperty(storeProperty + "Password"));
        }

        boolean isDefault() {
            return type == null && provider == null && password == null;
        }

        Format withoutPassword() {
            return new Format(type, provider, null);
        }

        char @Nullable [] passwordChars() {
            return password == null ? null : password.toCharArray();
        }

        KeyStore load(byte @Nullable [] file) throws IOException, GeneralSecurityException {
            String name = type == null ? KeyStore.getDefaultType() : type;
            KeyStore store = provider == null ? KeyStore.getInstance(name) : KeyStore.getInstance(name, provider);
            store.load(file == null ? null : new ByteArrayInputStream(file), passwordChars());
            return store;
        }

        /** Without the password. */
        @Override
        public String toString() {
            return "Format";
        }
    }
}
