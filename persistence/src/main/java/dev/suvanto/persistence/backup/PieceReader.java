package dev.suvanto.persistence.backup;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.directory.BackupDirectory;
import dev.suvanto.persistence.log.Stamped;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.zip.CRC32C;

/**
 * Reads a {@link Piece}, and throws {@link DamagedBackupException} at the first byte that is not as
 * it was written. Only the end shows that the file was not another sound one.
 */
final class PieceReader implements Closeable {
  private static final int BUFFER_BYTES = 64 << 10;

  private final BackupDirectory directory;
  private final Piece piece;
  private final InputStream in;
  private final CRC32C digest = new CRC32C();
  private final ByteBuffer header = ByteBuffer.allocate(Piece.FRAME_HEADER_BYTES);
  private byte[] bytes = new byte[0];
  private int length;
  private long position;

  PieceReader(BackupDirectory directory, Piece piece) throws IOException {
    this.directory = directory;
    this.piece = piece;
    try {
      in = new BufferedInputStream(directory.open(piece.file()), BUFFER_BYTES);
    } catch (NoSuchFileException e) {
      throw damage("is missing");
    }
  }

  static void check(BackupDirectory directory, Piece piece) throws IOException {
    try (var reader = new PieceReader(directory, piece)) {
      while (reader.next()) {
        // Moving on is the check.
      }
    }
  }

  /** Moves to the next batch, and says whether there is one. */
  boolean next() throws IOException {
    if (position >= piece.sizeBytes()) {
      if (in.read() >= 0 || (int) digest.getValue() != piece.digest()) {
        throw damage("is not the file that was written under this name");
      }
      return false;
    }
    fill(header.array(), Piece.FRAME_HEADER_BYTES);
    length = header.getInt(Integer.BYTES);
    if (length < Batch.HEADER_BYTES || length > piece.sizeBytes() - position) {
      throw failsChecksum();
    }
    if (bytes.length < length) {
      bytes = new byte[length];
    }
    fill(bytes, length);
    if (header.getInt(0) != Piece.checksum(header.array(), bytes, 0, length)) {
      throw failsChecksum();
    }
    digest.update(header.array(), 0, Integer.BYTES);
    position += Piece.FRAME_HEADER_BYTES + length;
    return true;
  }

  /** Valid until {@link #next}. */
  Stamped stamped() {
    return new Stamped(Batch.checked(bytes, 0, length), header.getLong(2 * Long.BYTES));
  }

  long firstAppendMs() {
    return header.getLong(Long.BYTES);
  }

  private void fill(byte[] array, int count) throws IOException {
    if (in.readNBytes(array, 0, count) < count) {
      throw damage("is cut short in the batch at byte " + position);
    }
  }

  private DamagedBackupException failsChecksum() {
    return damage("fails its checksum in the batch at byte " + position);
  }

  private DamagedBackupException damage(String problem) {
    return new DamagedBackupException(
        directory.path().resolve(piece.file()),
        "(offsets " + piece.fromOffset() + " to " + (piece.toOffset() - 1) + ") " + problem);
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
