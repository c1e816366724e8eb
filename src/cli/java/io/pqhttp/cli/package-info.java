/** The command line of pqhttp-cli.jar. It is no part of the library. */
@NullMarked
package io.pqhttp.cli;

import org.jspecify.annotations.NullMarked;
