package io.pqhttp.child;

import io.pqhttp.testing.Cert;
import java.io.File;
import java.security.KeyStore;
import java.security.Provider;
import java.security.Security;
import java.util.Arrays;

/**
 * Moves the key of a JKS file into SoftHSM for good, and then gets each URL with the javax.net.ssl.keyStore properties.
 */
public final class TokenClient {
    private TokenClient() {}

    public static void main(String[] arguments) throws Exception {
        char[] pin = Cert.PASSWORD.toCharArray();
        Provider provider = Security.getProvider("SunPKCS11").configure("""
                --name = token
                library = /usr/lib/softhsm/libsofthsm2.so
                slotListIndex = 0
                attributes(*, CKO_PRIVATE_KEY, *) = {
                  CKA_SENSITIVE = true
                  CKA_EXTRACTABLE = false
                }
                """);
        Security.addProvider(provider);
        KeyStore file = KeyStore.getInstance(new File(arguments[0]), pin);
        KeyStore token = KeyStore.getInstance("PKCS11", provider);
        token.load(null, pin);
        token.setKeyEntry("client", file.getKey("key0", pin), null, file.getCertificateChain("key0"));
        System.out.println("exportable: " + (token.getKey("client", null).getEncoded() != null));

        System.setProperty("javax.net.ssl.keyStore", "NONE");
        System.setProperty("javax.net.ssl.keyStoreType", "PKCS11");
        System.setProperty("javax.net.ssl.keyStorePassword", Cert.PASSWORD);
        Get.main(Arrays.copyOfRange(arguments, 1, arguments.length));
    }
}
