package io.pqhttp.internal.ssh;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.pqhttp.internal.base.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.apache.sshd.sftp.client.SftpClient.Attributes;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;
import org.apache.sshd.sftp.common.SftpHelper;

/**
 * Reads one file from the server. It ends where {@code sftp get} would put it, but no local file changes until the
 * whole has come, and its mode is never wider than that of the remote file or of the one that it replaces.
 */
public final class Download {
    private static final int PRIVATE = 0600;

    private final SftpChannel channel;
    private final String remote;

    public Download(SftpChannel channel, String remote) {
        this.channel = channel;
        this.remote = remote;
    }

    public void to(Path local) throws IOException {
        int remoteMode = remoteMode();
        Path path = Files.isDirectory(local) ? inside(local) : local.toAbsolutePath();
        BasicFileAttributes old;
        try {
            // This also has the system refuse a loop of links, or a link that it would not follow.
            old = Files.readAttributes(path, BasicFileAttributes.class);
        } catch (NoSuchFileException absent) {
            create(path, remoteMode == Modes.UNKNOWN ? PRIVATE : remoteMode);
            return;
        }
        if (old.isRegularFile()) {
            replace(path.toRealPath(), remoteMode);
            return;
        }
        try (InputStream in = channel.client().read(remote);
                OutputStream fifoOrDevice = Files.newOutputStream(path, WRITE)) {
            in.transferTo(fifoOrDevice);
        }
    }

    private int remoteMode() throws IOException {
        Attributes attributes;
        try {
            attributes = channel.client().stat(remote);
        } catch (SftpException missingOrForbidden) {
            // Opening the file tells which.
            return Modes.UNKNOWN;
        }
        if (Modes.isSpecial(attributes)) {
            throw new SftpException(SftpConstants.SSH_FX_FAILURE, "it is not a regular file");
        }
        // As in OpenSSH, the owner may write the copy.
        return Modes.of(attributes) | Modes.OWNER_WRITE;
    }

    private Path inside(Path directory) throws IOException {
        Path path = directory.toAbsolutePath().resolve(remote.substring(remote.lastIndexOf('/') + 1));
        // On Windows, a name with a backslash or a drive would lead elsewhere.
        if (!directory.toAbsolutePath().equals(path.getParent())) {
            throw new IOException(Text.quote(remote) + " gives no name for a file in " + directory);
        }
        return path;
    }

    private void create(Path path, int mode) throws IOException {
        Path target = path;
        while (Files.isSymbolicLink(target)) {
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        Path partial = target.resolveSibling(SftpChannel.partialName());
        try {
            fetch(partial, mode);
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private void replace(Path target, int remoteMode) throws IOException {
        if (!Files.isWritable(target)) {
            throw new AccessDeniedException(target.toString(), null, "it is read-only");
        }
        Path partial = target.resolveSibling(SftpChannel.partialName());
        boolean onlyWholeCopy = false;
        try {
            fetch(partial, PRIVATE);
            int oldMode = Modes.of(target);
            int mode = oldMode == Modes.UNKNOWN ? oldMode : oldMode & remoteMode;
            if (mode != Modes.UNKNOWN && canStandFor(partial, target, mode)) {
                Files.setPosixFilePermissions(partial, SftpHelper.permissionsToAttributes(mode));
                Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
                return;
            }
            if (mode != oldMode) {
                Files.setPosixFilePermissions(target, SftpHelper.permissionsToAttributes(mode));
            }
            try (OutputStream out = Files.newOutputStream(target)) {
                onlyWholeCopy = true;
                Files.copy(partial, out);
            }
            onlyWholeCopy = false;
        } catch (IOException e) {
            throw onlyWholeCopy ? new IOException(target + " is cut short, and the download is in " + partial, e) : e;
        } finally {
            if (!onlyWholeCopy) {
                Files.deleteIfExists(partial);
            }
        }
    }

    /**
     * Whether a rename loses nothing: no hard link, no owner, and no group or access control list that has rights which
     * others lack. The mode shows a list's rights as the group's.
     */
    private static boolean canStandFor(Path partial, Path target, int mode) throws IOException {
        int group = (mode >> 3) & 7;
        int others = mode & 7;
        return group == others
                && Files.getOwner(partial).equals(Files.getOwner(target))
                && (!target.getFileSystem().supportedFileAttributeViews().contains("unix")
                        || Files.getAttribute(target, "unix:nlink").equals(1));
    }

    /** The file has this mode, less the umask, from its first moment. */
    private void fetch(Path partial, int mode) throws IOException {
        FileAttribute<?>[] attributes = Modes.existOn(partial)
                ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(SftpHelper.permissionsToAttributes(mode))
                }
                : new FileAttribute<?>[0];
        try (InputStream in = channel.client().read(remote);
                OutputStream out = Channels.newOutputStream(
                        Files.newByteChannel(partial, Set.of(CREATE_NEW, WRITE), attributes))) {
            in.transferTo(out);
        }
    }
}
