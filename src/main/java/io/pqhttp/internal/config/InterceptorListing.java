package io.pqhttp.internal.config;

import io.pqhttp.internal.audit.Audit;
import io.pqhttp.internal.audit.Outcome;
import io.pqhttp.internal.audit.Traffic;
import io.pqhttp.internal.base.Log;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.concurrent.atomic.AtomicBoolean;
import pqhttp.sdk.PqHttpInterceptor;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;

/**
 * Checks that the SDK can find our interceptor, without which other clients pass unseen. In a merged jar another
 * library's list may have replaced ours, or the SDK's class loader may not see our jar. The reference to the class also
 * keeps a jar minimizer from dropping it.
 */
public final class InterceptorListing {
    private static final String RESOURCE = "software/amazon/awssdk/global/handlers/execution.interceptors";
    private static final AtomicBoolean CHECKED = new AtomicBoolean();

    private InterceptorListing() {}

    /** If the interceptor is needed and lost, warns once, and keeps the inventory from passing for complete. */
    public static void check() {
        try {
            if (PolicyProperties.watchesOtherClients() && CHECKED.compareAndSet(false, true) && !isListed()) {
                Audit.count(Traffic.anonymous(Outcome.NOT_COVERED));
                Log.warn(
                        "Calls by other HTTP clients are neither checked nor counted, since the SDK finds no "
                                + RESOURCE + " that names " + PqHttpInterceptor.class.getName()
                                + ". Put our jar beside the SDK's. When merging jars, append the files of that name to each other");
            }
        } catch (IOException | NoClassDefFoundError e) {
            // Without sdk-core there is no call to intercept.
            Log.debug("Could not look for the interceptor: " + e);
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
