/**
 * SFTP with post-quantum key exchange, on Apache MINA SSHD. It needs the dependency {@code org.apache.sshd:sshd-sftp}.
 */
@NullMarked
package io.pqhttp.sftp;

import org.jspecify.annotations.NullMarked;
