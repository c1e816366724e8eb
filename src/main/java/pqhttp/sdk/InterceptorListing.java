package pqhttp.sdk;

import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.policy.Audit;
import io.pqhttp.internal.policy.Fact;
import io.pqhttp.internal.policy.OtherClients;
import io.pqhttp.internal.policy.Outcome;
import io.pqhttp.internal.policy.Property;
import io.pqhttp.internal.policy.Traffic;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.concurrent.atomic.AtomicBoolean;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;

/**
 * Checks that the SDK can find our interceptor, without which other clients pass unseen. In a merged jar another
 * library's list may have replaced ours, or the SDK's class loader may not see our jar. The reference to the class also
 * keeps a jar minimizer from dropping it.
 */
public final class InterceptorListing {
    private static final String RESOURCE = "software/amazon/awssdk/global/handlers/execution.interceptors";
    private static final AtomicBoolean WARNED = new AtomicBoolean();
    private static volatile boolean found;

    private InterceptorListing() {}

    /**
     * For a lost interceptor, throws {@link IllegalStateException} if it has to refuse. If it has only to warn or
     * count, this warns once, and keeps the inventory from passing for complete.
     */
    public static void check() {
        look();
        Audit.watching(found ? Fact.INTERCEPTOR : Fact.CLIENTS);
    }

    private static void look() {
        OtherClients others = new OtherClients();
        if (found || !others.watchesEveryCall()) {
            return;
        }
        try {
            found = isListed();
        } catch (NoClassDefFoundError noSdkCore) {
            // Then there is no call to intercept.
            return;
        } catch (IOException e) {
            Log.debug("Could not look for the interceptor: " + e);
        }
        if (found) {
            return;
        }
        String lost = "the SDK finds no " + RESOURCE + " that names " + PqHttpInterceptor.class.getName()
                + ". Put our jar beside the SDK's. When merging jars, append the files of that name to each other";
        if (others.refuses()) {
            throw new IllegalStateException(others.setting() + " cannot refuse calls by other HTTP clients, since "
                    + lost + ". To go on unguarded, set " + Property.OTHER_CLIENTS + "=warn");
        }
        if (!WARNED.getAndSet(true)) {
            Audit.countBeforeSending(Traffic.anonymous(Outcome.NOT_COVERED));
            Log.warn("Calls by other HTTP clients are neither checked nor counted, since " + lost);
        }
    }

    /** The SDK asks its own class loader, which may be a parent of ours. */
    private static boolean isListed() throws IOException {
        ClassLoader sdkLoader = ExecutionInterceptor.class.getClassLoader();
        for (URL list : Collections.list(sdkLoader.getResources(RESOURCE))) {
            try (InputStream in = list.openStream()) {
                if (new String(in.readAllBytes(), StandardCharsets.UTF_8).contains(PqHttpInterceptor.class.getName())) {
                    return true;
                }
            }
        }
        return false;
    }
}
