package dev.suvanto.persistence.directory;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.suvanto.persistence.directory.DirectoryRefusedException.Reason;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Keeps every other engine out of a directory. The operating system frees it if we die. */
final class DirectoryLock implements Closeable {
  static final String FILE = "lock";

  /**
   * A process loses its lock on a file when it closes any descriptor of that file, so a second
   * opener in this JVM must be turned away before it opens one. System properties are the one
   * registry that all class loaders share.
   */
  private static final String CLAIM_PREFIX = "suvanto-locked:";

  private final String claim;
  private final FileChannel channel;

  private DirectoryLock(String claim, FileChannel channel) {
    this.claim = claim;
    this.channel = channel;
  }

  static DirectoryLock acquire(Path directory) throws IOException {
    Object key = Files.readAttributes(directory, BasicFileAttributes.class).fileKey();
    String claim = CLAIM_PREFIX + (key != null ? key : directory.toRealPath());
    if (System.getProperties().putIfAbsent(claim, directory.toString()) != null) {
      throw locked(directory, "another engine in this JVM has it open. Close that engine");
    }
    FileChannel channel = null;
    try {
      channel = FileChannel.open(directory.resolve(FILE), CREATE, WRITE);
      if (channel.tryLock() == null) {
        throw locked(directory, "another process has it open. Stop that process");
      }
      return new DirectoryLock(claim, channel);
    } catch (IOException | RuntimeException e) {
      if (channel != null) {
        channel.close();
      }
      System.clearProperty(claim);
      throw e;
    }
  }

  private static DirectoryRefusedException locked(Path directory, String why) {
    return new DirectoryRefusedException(
        Reason.LOCKED, directory, "it is locked, as " + why + " or use another directory.");
  }

  @Override
  public void close() throws IOException {
    try {
      channel.close();
    } finally {
      System.clearProperty(claim);
    }
  }
}
