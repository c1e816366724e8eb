package io.pqhttp.internal.engine.jni;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.ClientTest;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.NotOnPortable;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.bouncycastle.crypto.SecretWithEncapsulation;
import org.bouncycastle.crypto.kems.MLKEMGenerator;
import org.bouncycastle.crypto.params.MLKEMParameters;
import org.bouncycastle.crypto.params.MLKEMPublicKeyParameters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@NotOnPortable("It calls the native library")
@NotOnFips("These keys are for SFTP, which requireFips refuses")
class MlKemKeyTest extends ClientTest {
    private static SecretWithEncapsulation encapsulate(Kem.Key key, int level) {
        MLKEMParameters parameters = level == 768 ? MLKEMParameters.ml_kem_768 : MLKEMParameters.ml_kem_1024;
        return new MLKEMGenerator(new SecureRandom())
                .generateEncapsulated(new MLKEMPublicKeyParameters(parameters, key.publicKey()));
    }

    @ParameterizedTest
    @ValueSource(ints = {768, 1024})
    void opensWhatBouncyCastleEncapsulatesAndOnlyOnce(int level) throws Exception {
        Set<String> publicKeys = new HashSet<>();
        for (int i = 0; i < 50; i++) {
            Kem.Key key = Kem.valueOf("ML_KEM_" + level).generate();
            SecretWithEncapsulation sent = encapsulate(key, level);

            assertThat(key.decapsulate(sent.getEncapsulation())).hasSize(32).isEqualTo(sent.getSecret());
            assertThatThrownBy(() -> key.decapsulate(sent.getEncapsulation())).hasMessageContaining("has been used");
            assertThat(publicKeys.add(Arrays.toString(key.publicKey()))).isTrue();
        }
    }

    @Test
    void changedCiphertextGivesAnotherSecretAndOneOfAnotherSizeIsAnError() throws Exception {
        Kem.Key key = Kem.ML_KEM_768.generate();
        SecretWithEncapsulation sent = encapsulate(key, 768);
        byte[] changed = sent.getEncapsulation();
        changed[0] ^= 1;

        assertThat(key.decapsulate(changed)).hasSize(32).isNotEqualTo(sent.getSecret());
        for (int size : new int[] {0, 1087, 1089}) {
            assertThatThrownBy(() -> Kem.ML_KEM_768.generate().decapsulate(new byte[size]))
                    .hasMessageContaining("not a ciphertext");
        }
        String[] failure = new String[1];
        assertThat(Native.mlKemGenerate(512, failure)).isNull();
        assertThat(failure[0]).contains("ML-KEM-512");
    }
}
