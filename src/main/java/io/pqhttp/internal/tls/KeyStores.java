package io.pqhttp.internal.tls;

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

    static char @Nullable [] password(String storeProperty) {
        String password = System.getProperty(storeProperty + "Password");
        return password == null ? null : password.toCharArray();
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

    static KeyStore load(String storeProperty, byte @Nullable [] file) throws IOException, GeneralSecurityException {
        String type = property(storeProperty + "Type");
        String provider = property(storeProperty + "Provider");
        type = type == null ? KeyStore.getDefaultType() : type;
        KeyStore store = provider == null ? KeyStore.getInstance(type) : KeyStore.getInstance(type, provider);
        store.load(file == null ? null : new ByteArrayInputStream(file), password(storeProperty));
        return store;
    }
}
