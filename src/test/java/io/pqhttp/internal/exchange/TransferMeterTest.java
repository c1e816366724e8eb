package io.pqhttp.internal.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;

class TransferMeterTest {
    private static final int MIB = 1 << 20;
    private static final RequestHead HEAD = new RequestHead(SdkHttpRequest.builder()
            .method(SdkHttpMethod.PUT)
            .uri(URI.create("https://host/key"))
            .build());

    private final TransferMeter meter = new TransferMeter();

    @Test
    void downloadIsTimedFromItsFirstByteAndWithoutItsReader() {
        meter.add(0, false, 0, 0, 0);
        meter.add(9000, false, 0, 100, 9000);
        meter.add(0, false, 0, 100, 9500);
        meter.add(20, false, 0, MIB + 100, 9520);

        assertThat(meter.result(HEAD, 0, MIB + 100, 9520))
                .isEqualTo(new Transfer(false, "/key".hashCode(), MIB, 9000, 9520, 20));
    }

    @Test
    void uploadAnswersOnlyForTheTimeThatItWasHeldUp() {
        meter.add(0, false, 0, 0, 0);
        meter.add(30, true, MIB, 0, 30);
        meter.add(9000, false, MIB, 10, 9030);

        assertThat(meter.result(HEAD, MIB, 10, 9030))
                .isEqualTo(new Transfer(true, "/key".hashCode(), MIB, 0, 9030, 30));
    }

    @Test
    void smallBodiesOrTwoLargeOnesShowNothing() {
        assertThat(meter.result(HEAD, 1000, 1000, 1)).isNull();
        assertThat(meter.result(HEAD, MIB, MIB, 1)).isNull();
    }
}
