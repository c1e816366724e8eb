/** What the agent has once in a JVM: the hooks, and the policy for TLS that is not pqhttp's. It needs no SDK. */
@NullMarked
package io.pqhttp.agent.core;

import org.jspecify.annotations.NullMarked;
