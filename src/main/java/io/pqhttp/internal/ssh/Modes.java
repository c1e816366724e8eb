package io.pqhttp.internal.ssh;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.sshd.sftp.client.SftpClient.Attribute;
import org.apache.sshd.sftp.client.SftpClient.Attributes;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpHelper;

/** The nine permission bits of a local or a remote file. */
final class Modes {
    /** Has every bit set, so that it narrows no other mode. */
    static final int UNKNOWN = -1;

    static final int OWNER_WRITE = SftpConstants.S_IWUSR;

    private static final int ALL = 0777;

    private Modes() {}

    static boolean existOn(Path file) {
        return file.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    static int of(Path file) throws IOException {
        return existOn(file)
                ? SftpHelper.attributesToPermissions(true, false, false, Files.getPosixFilePermissions(file)) & ALL
                : UNKNOWN;
    }

    static int of(Attributes file) {
        return file.getFlags().contains(Attribute.Perms) ? file.getPermissions() & ALL : UNKNOWN;
    }

    /** Whether the server says that it is anything but a regular file. Some servers do not say. */
    static boolean isSpecial(Attributes file) {
        return (file.getPermissions() & SftpConstants.S_IFMT) != 0 && !file.isRegularFile();
    }
}
