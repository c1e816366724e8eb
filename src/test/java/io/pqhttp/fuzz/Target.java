package io.pqhttp.fuzz;

import io.pqhttp.internal.http1.ParseOutcome;
import io.pqhttp.internal.http1.ResponseParser;
import io.pqhttp.internal.http3.Http3Outcome;
import io.pqhttp.internal.net.AmbientProxy;
import io.pqhttp.internal.origin.HostPatterns;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.trust.Pem;
import java.nio.charset.StandardCharsets;
import java.security.cert.CertificateException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** What Jazzer fuzzes. Each asserts more than that nothing is thrown. scripts/fuzz names one in -Dtarget. */
public enum Target {
    /** The outcome must not depend on where the bytes are split. */
    REPLY {
        @Override
        void check(byte[] input) {
            assertSplitsAgree(ResponseParser.Kind.ORDINARY, input);
        }
    },
    /** A reply to CONNECT also never has a body. */
    PROXY_REPLY {
        @Override
        void check(byte[] input) {
            assertSplitsAgree(ResponseParser.Kind.CONNECT, input);
            String outcome = ParseOutcome.of(ResponseParser.Kind.CONNECT, input, 1, 1);
            require(outcome.startsWith("error") || outcome.matches("(?s).*\\}  (keep|close)( \\+\\d+)?"), outcome);
        }
    },
    /** Likewise for the bytes of a QUIC stream, as a response and as a stream that the server opens. */
    HTTP3 {
        @Override
        void check(byte[] input) {
            IntFunction<String> outcome =
                    step -> Http3Outcome.ofResponse(input, step) + Http3Outcome.ofServerStream(input, step);
            String whole = outcome.apply(input.length + 1);
            require(whole.equals(outcome.apply(1)) && whole.equals(outcome.apply(7)), whole);
        }
    },
    /** Whatever else a list holds, an entry of its own for a host covers that host. The proxy's URL is read too. */
    NO_PROXY {
        @Override
        void check(byte[] input) {
            String text = new String(input, StandardCharsets.UTF_8);
            AmbientProxy ambient = AmbientProxy.find(null, null, Map.of("no_proxy", text + ",listed.test")::get);
            HostPatterns patterns = new HostPatterns(ambient.nonProxyHosts(), true);
            for (String host : List.of("kms.us-east-1.amazonaws.com", "10.1.2.3", "[fd00::1]")) {
                patterns.matches(Origin.of("https", host, -1));
            }
            require(patterns.matches(Origin.of("https", "listed.test", -1)), text);
            try {
                AmbientProxy.find(null, null, Map.of("http_proxy", text)::get);
            } catch (IllegalArgumentException e) {
                require(e.getMessage().contains("http_proxy"), e.getMessage());
            }
        }
    },
    /** Line endings change nothing, and damage is named with its line. */
    PEM {
        @Override
        void check(byte[] input) {
            String text = new String(input, StandardCharsets.ISO_8859_1).replace("\r", "");
            require(read(text).equals(read(text.replace("\n", "\r\n"))), text);
        }

        private String read(String text) {
            try {
                return Arrays.deepToString(Pem.certificates(text.getBytes(StandardCharsets.ISO_8859_1))
                        .toArray());
            } catch (CertificateException e) {
                require(e.getMessage().contains("at line"), e.getMessage());
                return e.getMessage();
            }
        }
    };

    abstract void check(byte[] input);

    /** Jazzer's entry point. */
    public static void fuzzerTestOneInput(byte[] input) {
        valueOf(System.getProperty("target")).check(input);
    }

    private static void assertSplitsAgree(ResponseParser.Kind kind, byte[] input) {
        String whole = ParseOutcome.of(kind, input, input.length, input.length);
        for (int step : new int[] {1, 7}) {
            String split = ParseOutcome.of(kind, input, step, step);
            require(split.equals(whole), whole + " but in pieces " + split);
        }
    }

    private static void require(boolean holds, String context) {
        if (!holds) {
            throw new AssertionError(context);
        }
    }
}
