package dev.suvanto.persistence.batch;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyCodec;

/**
 * Unpacks Snappy, which clients send either as one bare block or as a header and blocks with their
 * lengths. The library's stream would allocate whatever size a block claims.
 */
final class SnappyBlocks {
  private record Block(int start, int length) {}

  /** The best that Snappy does is 64 bytes from 3. */
  private static final int MAX_RATIO = 22;

  private static final byte[] MAGIC = SnappyCodec.getMagicHeader();

  private SnappyBlocks() {}

  static Optional<byte[]> unpack(byte[] data, int start, int end, int limitBytes)
      throws IOException {
    var blocks = blocks(data, start, end);
    long size = 0;
    for (var block : blocks) {
      int claimed = Snappy.uncompressedLength(data, block.start(), block.length());
      if (claimed < 0 || claimed > (long) MAX_RATIO * block.length()) {
        throw new IOException("A block claims an impossible size");
      }
      size += claimed;
    }
    if (size > limitBytes) {
      return Optional.empty();
    }
    var unpacked = new byte[(int) size];
    int at = 0;
    for (var block : blocks) {
      at += Snappy.uncompress(data, block.start(), block.length(), unpacked, at);
    }
    return Optional.of(unpacked);
  }

  private static List<Block> blocks(byte[] data, int start, int end) throws IOException {
    if (end - start < SnappyCodec.headerSize()
        || !Arrays.equals(data, start, start + MAGIC.length, MAGIC, 0, MAGIC.length)) {
      return List.of(new Block(start, end - start));
    }
    var blocks = new ArrayList<Block>();
    int at = start + SnappyCodec.headerSize();
    while (at < end) {
      int room = end - at - Integer.BYTES;
      int length = room < 0 ? 0 : Layout.getInt(data, at);
      if (length < 1 || length > room) {
        throw new IOException("A block overruns the batch");
      }
      blocks.add(new Block(at + Integer.BYTES, length));
      at += Integer.BYTES + length;
    }
    return blocks;
  }
}
