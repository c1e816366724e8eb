package io.pqhttp.internal.ssh;

import io.pqhttp.internal.base.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.SftpClient.Attribute;
import org.apache.sshd.sftp.client.SftpClient.Attributes;
import org.apache.sshd.sftp.client.SftpClient.CloseableHandle;
import org.apache.sshd.sftp.client.SftpClient.CopyMode;
import org.apache.sshd.sftp.client.SftpClient.OpenMode;
import org.apache.sshd.sftp.client.extensions.openssh.OpenSSHPosixRenameExtension;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;
import org.jspecify.annotations.Nullable;

/**
 * Writes one file to the server. A new file is made under its own name, which needs no more of a drop box than
 * {@code sftp put} does. One that exists is replaced by renaming a whole copy that has its mode and its owners.
 */
public final class Upload {
    private static final int MAX_LINKS = 40;

    private final SftpChannel channel;
    private final SftpClient sftp;
    private final InputStream content;
    private final int localMode;

    private Upload(SftpChannel channel, InputStream content, int localMode) {
        this.channel = channel;
        sftp = channel.client();
        this.content = content;
        this.localMode = localMode;
    }

    public static void send(SftpChannel channel, Path local, String remote, boolean inPlace) throws IOException {
        // Opening a directory would work, and only the first read would fail.
        if (Files.isDirectory(local)) {
            throw new IOException(local + " is a directory");
        }
        try (InputStream content = Files.newInputStream(local)) {
            Upload upload = new Upload(channel, content, Modes.of(local));
            if (inPlace) {
                upload.overwrite(remote);
            } else {
                upload.to(remote);
            }
        }
    }

    private void to(String remote) throws IOException {
        String path = remote;
        Attributes old = lookAt(path);
        for (int links = 0; old != null && old.isSymbolicLink(); links++) {
            if (links == MAX_LINKS) {
                throw new SftpException(SftpConstants.SSH_FX_LINK_LOOP, "it is a loop of symbolic links");
            }
            path = follow(path);
            old = lookAt(path);
        }
        if (old == null) {
            create(path);
        } else if (old.isDirectory()) {
            throw new SftpException(SftpConstants.SSH_FX_FILE_IS_A_DIRECTORY, "it is a directory");
        } else if (Modes.isSpecial(old)) {
            overwrite(path);
        } else {
            replace(path, old);
        }
    }

    /** Null if there is no such file, or the server will not say. */
    private @Nullable Attributes lookAt(String path) throws IOException {
        try {
            return sftp.lstat(path);
        } catch (SftpException missingOrForbidden) {
            return null;
        }
    }

    private String follow(String link) throws IOException {
        try {
            String target = sftp.readLink(link);
            return target.startsWith("/") ? target : beside(link, target);
        } catch (SftpException e) {
            throw unsafe("the server would not read the link", e);
        }
    }

    private static String beside(String path, String name) {
        return path.substring(0, path.lastIndexOf('/') + 1) + name;
    }

    private void overwrite(String path) throws IOException {
        try (CloseableHandle file = channel.create(path, localMode, OpenMode.Truncate)) {
            channel.write(content, path, file);
        }
    }

    private void create(String path) throws IOException {
        CloseableHandle file;
        try {
            file = channel.create(path, localMode, OpenMode.Exclusive);
        } catch (SftpException e) {
            // Version 3 of SFTP has only "failure" for a file that exists.
            throw switch (e.getStatus()) {
                case SftpConstants.SSH_FX_FAILURE,
                        SftpConstants.SSH_FX_FILE_ALREADY_EXISTS,
                        SftpConstants.SSH_FX_OP_UNSUPPORTED ->
                    unsafe("the server would neither describe it nor create it as a new file", e);
                default -> e;
            };
        }
        try (file) {
            channel.write(content, path, file);
        } catch (IOException e) {
            throw discard(path, e);
        }
    }

    private void replace(String path, Attributes old) throws IOException {
        if ((Modes.of(old) & Modes.OWNER_WRITE) == 0) {
            throw unsafe("it is read-only", null);
        }
        String partial = beside(path, SftpChannel.partialName());
        CloseableHandle file;
        try {
            file = channel.create(partial, Modes.of(old), OpenMode.Exclusive);
        } catch (SftpException e) {
            throw unsafe("the server would not create a copy beside it", e);
        }
        try {
            try (file) {
                imitate(old, partial);
                channel.write(content, partial, file);
            }
            rename(partial, path);
        } catch (IOException e) {
            throw discard(partial, e);
        }
    }

    /** It asks for no change that is not needed, since many servers allow none. */
    private void imitate(Attributes old, String partial) throws IOException {
        try {
            Attributes made = lookAt(partial);
            // Object stores show a file only once it is closed, and have no mode or owner for each file.
            if (made == null || alike(old, made)) {
                return;
            }
            Attributes change = new Attributes();
            if (Modes.of(old) != Modes.UNKNOWN) {
                change.setPermissions(Modes.of(old));
            }
            if (!sameOwners(old, made) && old.getFlags().contains(Attribute.UidGid)) {
                change.owner(old.getUserId(), old.getGroupId());
            } else if (!sameOwners(old, made)) {
                change.owner(old.getOwner()).group(old.getGroup());
            }
            sftp.setStat(partial, change);
            if (!alike(old, sftp.lstat(partial))) {
                throw new SftpException(SftpConstants.SSH_FX_FAILURE, "the request was ignored");
            }
        } catch (SftpException e) {
            throw unsafe("the server would not give a copy its mode and owners", e);
        }
    }

    private static boolean alike(Attributes one, Attributes other) {
        return Modes.of(one) == Modes.of(other) && sameOwners(one, other);
    }

    private static boolean sameOwners(Attributes one, Attributes other) {
        return one.getUserId() == other.getUserId()
                && one.getGroupId() == other.getGroupId()
                && Objects.equals(one.getOwner(), other.getOwner())
                && Objects.equals(one.getGroup(), other.getGroup());
    }

    private void rename(String partial, String path) throws IOException {
        OpenSSHPosixRenameExtension posix = sftp.getExtension(OpenSSHPosixRenameExtension.class);
        try {
            if (posix.isSupported()) {
                posix.posixRename(partial, path);
            } else {
                boolean takesOptions = sftp.getVersion() >= SftpConstants.SFTP_V5;
                sftp.rename(partial, path, takesOptions ? List.of(CopyMode.Overwrite) : List.of());
            }
        } catch (SftpException e) {
            throw unsafe("the server would not rename a copy over it", e);
        }
    }

    /** Removes what a failed upload has made, or adds to the failure that it could not. */
    private IOException discard(String path, IOException failure) {
        boolean interrupted = Thread.interrupted();
        try {
            sftp.remove(path);
        } catch (IOException e) {
            failure.addSuppressed(new IOException(Text.escape(path) + " may be left on the server", e));
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
        return failure;
    }

    private static SftpException unsafe(String reason, @Nullable SftpException refusal) {
        return new SftpException(
                refusal == null ? SftpConstants.SSH_FX_PERMISSION_DENIED : refusal.getStatus(),
                "it cannot be written safely, since " + reason
                        + (refusal == null ? "" : " (" + refusal.getMessage() + ")")
                        + ". overwriteInPlace(true) writes over it, and then a failure loses the old file");
    }
}
