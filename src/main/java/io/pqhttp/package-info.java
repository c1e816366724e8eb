/**
 * Start at {@link io.pqhttp.PqAsyncHttpClient} or {@link io.pqhttp.PqHttpClient}. This package and
 * {@link io.pqhttp.sftp} are the API.
 */
@NullMarked
package io.pqhttp;

import org.jspecify.annotations.NullMarked;
