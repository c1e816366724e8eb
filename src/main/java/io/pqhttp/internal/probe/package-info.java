/**
 * All that the command line may use beside the public API and the inventory's format. It makes handshakes with the
 * clients' own code, and gives what happened as data. The command line does the wording.
 */
package io.pqhttp.internal.probe;
