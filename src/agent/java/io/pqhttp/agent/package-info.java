/** The Java agent's entry point. docs/agent.md explains the parts. */
@NullMarked
package io.pqhttp.agent;

import org.jspecify.annotations.NullMarked;
