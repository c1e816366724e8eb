package io.pqhttp.agent.sdk;

import io.pqhttp.agent.core.LeftClients;
import io.pqhttp.agent.core.SdkClient;
import io.pqhttp.internal.policy.OtherClients;
import io.pqhttp.internal.policy.Traffic;
import java.util.List;
import pqhttp.sdk.ClientNames;
import software.amazon.awssdk.core.exception.NonRetryableException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;
import software.amazon.awssdk.http.SdkHttpRequest;

/** Judges the SDK's calls that neither pqhttp nor a hook in a TLS stack will see: plain http, and the CRT's. */
final class Calls {
    private Calls() {}

    static void judge(Object context, Object executionAttributes) {
        SdkHttpRequest request = ((Context.BeforeTransmission) context).httpRequest();
        ExecutionAttributes attributes = (ExecutionAttributes) executionAttributes;
        String name = ClientNames.of(request, attributes);
        if (!name.equals(Traffic.OUR_CLIENT)) {
            judgeOtherClient(name, request, attributes);
        }
    }

    private static void judgeOtherClient(String name, SdkHttpRequest request, ExecutionAttributes attributes) {
        SdkClient client = SdkClient.named(name);
        if (client != null) {
            LeftClients.inUse(client);
        }
        OtherClients others = new OtherClients();
        if (client == null && others.exempts(name)) {
            LeftClients.exemptClientCalls(OneSdk.originOfHttp(request), name);
        }
        // A client that the agent does not know may be a wrapper around the CRT's.
        boolean mayBeCrt = client == null ? LeftClients.hasCrt() : client.isCrt();
        if (!others.watchesEveryCall() || (request.protocol().equals("https") && !mayBeCrt)) {
            return;
        }
        String refusal = others.check(
                OneSdk.originOfHttp(request),
                name,
                attributes.getAttribute(SdkExecutionAttribute.SERVICE_NAME),
                attributes.getAttribute(SdkExecutionAttribute.OPERATION_NAME),
                List.of(
                        "Authorization",
                        request.firstMatchingHeader("Authorization").orElse("")));
        if (refusal != null) {
            throw NonRetryableException.create(refusal);
        }
    }
}
