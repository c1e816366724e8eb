/** What the agent loads beside each copy of the SDK, to carry its clients' settings over to pqhttp. */
@NullMarked
package io.pqhttp.agent.sdk;

import org.jspecify.annotations.NullMarked;
