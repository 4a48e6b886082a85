package dev.suvanto.persistence.compaction;

import dev.suvanto.persistence.storage.PlainFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Keys that found no room in memory, dealt by hash into piles in a scratch file. A pile is read
 * back in the order it was written. The file lasts only as long as one merge.
 *
 * <pre>
 * entry = record number (8), timestamp (8), key length (4), key
 * </pre>
 */
final class Spill {
  /** Opens the scratch file, which most merges never need. */
  interface Scratch {
    PlainFile file() throws IOException;
  }

  /** Takes the entries of a pile. */
  interface Reader {
    void entry(byte[] data, int keyStart, int keyLength, long number, long timestampMs)
        throws IOException;
  }

  private record Chunk(long position, int sizeBytes, long checksum) {}

  private static final int PILES = 64;
  private static final int CHUNK_BYTES = 16 << 10;
  private static final int ENTRY_HEADER_BYTES = 2 * Long.BYTES + Integer.BYTES;

  private final Scratch scratch;
  private final @Nullable Pile[] filling = new Pile[PILES];
  private final Deque<Pile> waiting = new ArrayDeque<>();
  private long fileBytes;

  Spill(Scratch scratch) {
    this.scratch = scratch;
  }

  void add(long hash, byte[] data, int start, int length, long number, long timestampMs)
      throws IOException {
    int index = (int) hash & (PILES - 1);
    var pile = filling[index];
    if (pile == null) {
      pile = new Pile();
      filling[index] = pile;
    }
    pile.roomFor(ENTRY_HEADER_BYTES + length)
        .putLong(number)
        .putLong(timestampMs)
        .putInt(length)
        .put(data, start, length);
  }

  /** Closes the piles that were being filled, and takes one that is still to be read, if any. */
  @Nullable Pile nextPile() throws IOException {
    for (int i = 0; i < PILES; i++) {
      var pile = filling[i];
      if (pile != null) {
        pile.flush(0);
        waiting.push(pile);
        filling[i] = null;
      }
    }
    return waiting.poll();
  }

  private static long checksum(byte[] bytes) {
    var crc = new CRC32C();
    crc.update(bytes);
    return crc.getValue();
  }

  /** All the spilled records of some of the keys. */
  final class Pile {
    private final Queue<Chunk> chunks = new ArrayDeque<>();
    private ByteBuffer buffer = ByteBuffer.allocate(CHUNK_BYTES);

    /** Hands over the next few entries, and returns their size, which is zero after the last. */
    int read(Reader reader) throws IOException {
      var chunk = chunks.poll();
      if (chunk == null) {
        return 0;
      }
      byte[] bytes = scratch.file().read(chunk.position(), chunk.sizeBytes());
      if (checksum(bytes) != chunk.checksum()) {
        throw new IOException("The scratch file read back wrong at byte " + chunk.position());
      }
      for (var entries = ByteBuffer.wrap(bytes); entries.hasRemaining(); ) {
        long number = entries.getLong();
        long timestampMs = entries.getLong();
        int keyLength = entries.getInt();
        reader.entry(bytes, entries.position(), keyLength, number, timestampMs);
        entries.position(entries.position() + keyLength);
      }
      return bytes.length;
    }

    private ByteBuffer roomFor(int bytes) throws IOException {
      if (buffer.remaining() < bytes) {
        flush(Math.max(bytes, CHUNK_BYTES));
      }
      return buffer;
    }

    private void flush(int nextCapacity) throws IOException {
      byte[] bytes = new byte[buffer.position()];
      buffer.flip().get(bytes);
      if (bytes.length > 0) {
        scratch.file().write(fileBytes, bytes);
        chunks.add(new Chunk(fileBytes, bytes.length, checksum(bytes)));
        fileBytes += bytes.length;
      }
      buffer =
          buffer.capacity() == nextCapacity ? buffer.clear() : ByteBuffer.allocate(nextCapacity);
    }
  }
}
