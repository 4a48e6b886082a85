package dev.suvanto.persistence.backup;

import dev.suvanto.persistence.directory.BackupDirectory;
import dev.suvanto.persistence.log.Trail;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32C;

/** Writes one {@link Piece}. For one thread at a time; calls block. */
public final class PieceWriter implements Closeable {
  private static final int BUFFER_BYTES = 64 << 10;

  private final BackupDirectory directory;
  private final int backup;
  private final int serial;
  private final long fromOffset;
  private final FileChannel channel;
  private final OutputStream out;
  private final CRC32C digest = new CRC32C();
  private long toOffset;
  private long sizeBytes;
  private int lastMark;

  PieceWriter(BackupDirectory directory, int backup, int serial, long fromOffset)
      throws IOException {
    this.directory = directory;
    this.backup = backup;
    this.serial = serial;
    this.fromOffset = fromOffset;
    channel = directory.create(Piece.file(backup, serial));
    out = new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES);
  }

  public void write(Trail.Stretch stretch) throws IOException {
    var header = ByteBuffer.allocate(Piece.FRAME_HEADER_BYTES);
    for (var stamped : stretch.batches()) {
      var batch = stamped.batch();
      header.position(Integer.BYTES);
      header.putInt(batch.sizeBytes()).putLong(stretch.firstAppendMs()).putLong(stamped.appendMs());
      header.putInt(
          0, Piece.checksum(header.array(), batch.array(), batch.start(), batch.sizeBytes()));
      out.write(header.array());
      out.write(batch.array(), batch.start(), batch.sizeBytes());
      digest.update(header.array(), 0, Integer.BYTES);
      sizeBytes += Piece.FRAME_HEADER_BYTES + batch.sizeBytes();
      toOffset = batch.nextOffset();
      lastMark = Piece.markOf(batch);
    }
  }

  public long sizeBytes() {
    return sizeBytes;
  }

  /** Forces the file, closes it, and checks that it reads back. It must have a batch. */
  public Piece finish() throws IOException {
    try (channel) {
      out.flush();
      channel.force(false);
    }
    var piece =
        new Piece(
            backup, serial, fromOffset, toOffset, sizeBytes, (int) digest.getValue(), lastMark);
    PieceReader.check(directory, piece);
    return piece;
  }

  /** Gives up the file, which goes with the next sweep. */
  @Override
  public void close() throws IOException {
    channel.close();
  }
}
