package dev.suvanto.persistence.directory;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.suvanto.persistence.chronicle.ExcerptQueue;
import dev.suvanto.persistence.storage.SegmentFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** An open file. It is read by copying, so that a cut file or a bad sector is just an exception. */
class DiskFile implements SegmentFile {
  final Path path;
  final FileChannel channel;
  private final DiskFolder folder;
  private final Space.Claim claim;

  DiskFile(DiskFolder folder, Path path, Space.Claim claim) throws IOException {
    this.folder = folder;
    this.path = path;
    this.claim = claim;
    channel = FileChannel.open(path, READ, WRITE);
  }

  @Override
  public long sizeBytes() throws IOException {
    return channel.size();
  }

  @Override
  public byte[] read(long position, int length) throws IOException {
    return Disk.read(channel, path, position, length);
  }

  @Override
  public void write(long position, byte[] bytes) throws IOException {
    claim.write(path, () -> Disk.write(channel, position, bytes));
  }

  /** Chronicle's own sync leaves pages dirty. This covers those written through a mapping too. */
  @Override
  public void force() throws IOException {
    channel.force(false);
  }

  @Override
  public void truncate(long sizeBytes) throws IOException {
    channel.truncate(sizeBytes);
    // Only a segment that has stopped growing is truncated, and a crash may have left this behind.
    Files.deleteIfExists(path.resolveSibling(ExcerptQueue.LOCK_FILE));
  }

  @Override
  public void forceName() throws IOException {
    Disk.forceParent(path);
    folder.forceNames();
  }

  @Override
  public void close() throws IOException {
    folder.openFiles().remove(this);
    channel.close();
  }
}
