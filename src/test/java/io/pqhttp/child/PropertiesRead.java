package io.pqhttp.child;

import io.pqhttp.PqHttpClient;
import java.io.IOException;
import java.util.Properties;

/** Gets a URL with a client of every default, and prints the name of each system property that is read meanwhile. */
public final class PropertiesRead {
    private PropertiesRead() {}

    public static void main(String[] arguments) throws IOException {
        Properties printing = new Properties() {
            @Override
            public String getProperty(String name) {
                System.out.println(name);
                return super.getProperty(name);
            }
        };
        printing.putAll(System.getProperties());
        System.setProperties(printing);
        try (PqHttpClient client = PqHttpClient.create()) {
            Get.text(client, arguments[0]);
        }
    }
}
