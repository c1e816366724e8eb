package io.pqhttp.internal.audit;

import io.pqhttp.internal.base.Log;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.concurrent.atomic.AtomicBoolean;
import pqhttp.sdk.PqHttpInterceptor;

/**
 * Checks that the SDK can find our interceptor. In a merged jar another library's list may have replaced ours, and
 * other clients would then pass unseen. The reference to the class also keeps a jar minimizer from dropping it.
 */
public final class InterceptorListing {
    private static final String RESOURCE = "software/amazon/awssdk/global/handlers/execution.interceptors";
    private static final AtomicBoolean CHECKED = new AtomicBoolean();

    private InterceptorListing() {}

    public static void warnIfLost() {
        try {
            if (CHECKED.compareAndSet(false, true) && !isListed(PqHttpInterceptor.class)) {
                Log.warn("Calls by other HTTP clients are neither checked nor counted, since no " + RESOURCE
                        + " names " + PqHttpInterceptor.class.getName()
                        + ". When merging jars, append the files of that name to each other");
            }
        } catch (IOException | NoClassDefFoundError e) {
            // Without sdk-core there is no call to intercept.
            Log.debug("Could not look for the interceptor: " + e);
        }
    }

    private static boolean isListed(Class<?> interceptor) throws IOException {
        for (URL list : Collections.list(interceptor.getClassLoader().getResources(RESOURCE))) {
            try (InputStream in = list.openStream()) {
                if (new String(in.readAllBytes(), StandardCharsets.UTF_8).contains(interceptor.getName())) {
                    return true;
                }
            }
        }
        return false;
    }
}
