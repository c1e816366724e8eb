/** Start at {@link io.pqhttp.PqAsyncHttpClient} or {@link io.pqhttp.PqHttpClient}. Only this package is API. */
@NullMarked
package io.pqhttp;

import org.jspecify.annotations.NullMarked;
