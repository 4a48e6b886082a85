package dev.suvanto.streams.state.rows;

import dev.suvanto.engine.store.PackedView;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.storage.PlainFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * The rows of a {@link HeapStore} in a file, the checkpoint among them. Version 1, big-endian.
 *
 * <pre>
 * file    "SVS" | version: 1 | block ... | a block without rows
 * block   length of the rows: 4 | checksum: 4 | row ...
 * row     key length: 4 | value length: 4 | stamp: 8 | key | value
 * </pre>
 *
 * A checksum is the CRC-32C of the rows of this block and of all before it, so a block cannot be
 * missing, repeated or out of place.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer is made here, over a whole array.
public final class SnapshotFile {
  private static final byte[] START = {'S', 'V', 'S', 1};
  private static final int BLOCK_BYTES = 1 << 20;

  /** A block of one row, whose key is escaped, of the largest record. */
  private static final int MAX_BLOCK_BYTES = 3 * Batch.MAX_BYTES;

  private static final int BLOCK_HEADER_BYTES = 8;
  private static final int ROW_HEADER_BYTES = 16;

  private final PlainFile file;
  private final CRC32C checksum = new CRC32C();
  private long position = START.length;

  private SnapshotFile(PlainFile file) {
    this.file = file;
  }

  /** Fills an empty file, and forces it. */
  public static void write(PackedView rows, PlainFile file) throws IOException {
    var out = new SnapshotFile(file);
    file.write(0, START);
    var block = newBlock((int) Math.min(BLOCK_BYTES, rows.heldBytes()));
    for (var row : rows) {
      int length = row.keyLength() + row.valueLength();
      if (block.remaining() < ROW_HEADER_BYTES + length) {
        out.writeUnlessEmpty(block);
        block = newBlock(Math.max(BLOCK_BYTES, ROW_HEADER_BYTES + length));
      }
      block.putInt(row.keyLength()).putInt(row.valueLength()).putLong(row.stamp());
      block.put(row.array(), row.keyStart(), length);
    }
    out.writeUnlessEmpty(block);
    out.writeBlock(newBlock(0));
    file.force();
  }

  /** Throws unless the file is whole and of this version. */
  public static HeapStore read(PlainFile file, long seed) throws IOException {
    var in = new SnapshotFile(file);
    if (file.sizeBytes() < START.length || !Arrays.equals(file.read(0, START.length), START)) {
      throw new IOException("it is no snapshot of version " + START[3]);
    }
    var store = new HeapStore(seed);
    var entries = store.entries();
    for (var block = in.readBlock(); block.hasRemaining(); block = in.readBlock()) {
      byte[] data = block.array();
      while (block.hasRemaining()) {
        int keyLength = block.getInt();
        int valueLength = block.getInt();
        long stamp = block.getLong();
        int at = block.position();
        int hash = entries.hash(data, at, keyLength);
        entries.put(hash, data, at, keyLength, at + keyLength, valueLength, stamp);
        block.position(at + keyLength + valueLength);
      }
    }
    return store;
  }

  private static ByteBuffer newBlock(int rowBytes) {
    return ByteBuffer.allocate(BLOCK_HEADER_BYTES + rowBytes).position(BLOCK_HEADER_BYTES);
  }

  private void writeUnlessEmpty(ByteBuffer block) throws IOException {
    if (block.position() > BLOCK_HEADER_BYTES) {
      writeBlock(block);
    }
  }

  private void writeBlock(ByteBuffer block) throws IOException {
    int length = block.position() - BLOCK_HEADER_BYTES;
    checksum.update(block.array(), BLOCK_HEADER_BYTES, length);
    block.putInt(0, length).putInt(Integer.BYTES, (int) checksum.getValue());
    file.write(position, Arrays.copyOf(block.array(), block.position()));
    position += block.position();
  }

  private ByteBuffer readBlock() throws IOException {
    long start = position;
    var header = ByteBuffer.wrap(take(BLOCK_HEADER_BYTES));
    byte[] rows = take(header.getInt());
    checksum.update(rows);
    if (header.getInt() != (int) checksum.getValue()
        || (rows.length == 0 && position != file.sizeBytes())) {
      throw new IOException("the block at byte " + start + " is damaged");
    }
    return ByteBuffer.wrap(rows);
  }

  private byte[] take(int length) throws IOException {
    if (length < 0 || length > Math.min(file.sizeBytes() - position, MAX_BLOCK_BYTES)) {
      throw new IOException("it is cut short or damaged at byte " + position);
    }
    position += length;
    return file.read(position - length, length);
  }
}
