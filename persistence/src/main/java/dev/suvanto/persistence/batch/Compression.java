package dev.suvanto.persistence.batch;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4FrameInputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.xerial.snappy.SnappyError;
import org.xerial.snappy.SnappyOutputStream;

/** How the records of a batch are packed. Ids and framings are Kafka's. */
public enum Compression {
  NONE(0),
  GZIP(1),
  SNAPPY(2),
  LZ4(3),
  ZSTD(4);

  /** The most that the records of one batch may unpack to. */
  public static final int MAX_UNPACKED_BYTES = 64 << 20;

  private static final Compression[] BY_ID = values();
  private static final int GZIP_BUFFER_BYTES = 8 << 10;

  final int id;

  Compression(int id) {
    this.id = id;
  }

  static Compression ofId(int id) {
    if (id >= BY_ID.length) {
      throw new CorruptBatchException("The batch names an unknown compression, " + id);
    }
    return BY_ID[id];
  }

  /** Returns {@code data} with everything from {@code start} to {@code end} packed. */
  byte[] pack(byte[] data, int start, int end) {
    var packed = new ByteArrayOutputStream(start + (end - start) / 2);
    packed.write(data, 0, start);
    try (var out = packing(packed)) {
      out.write(data, start, end - start);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }

  byte[] unpack(byte[] data, int start, int end) {
    return unpack(data, start, end, MAX_UNPACKED_BYTES)
        .orElseThrow(
            () ->
                new CorruptBatchException(
                    "The batch's records unpack to more than " + MAX_UNPACKED_BYTES + " bytes"));
  }

  /** Empty if there is more than the limit, whatever sizes the packed bytes claim. */
  Optional<byte[]> unpack(byte[] data, int start, int end, int limitBytes) {
    try {
      if (this == SNAPPY) {
        return SnappyBlocks.unpack(data, start, end, limitBytes);
      }
      try (var in = unpacking(new ByteArrayInputStream(data, start, end - start))) {
        return Optional.of(in.readNBytes(limitBytes + 1)).filter(all -> all.length <= limitBytes);
      }
    } catch (IOException | RuntimeException | SnappyError e) {
      throw new CorruptBatchException("The batch's records are not valid " + this, e);
    }
  }

  private OutputStream packing(OutputStream out) throws IOException {
    return switch (this) {
      case NONE -> out;
      case GZIP -> new GZIPOutputStream(out, GZIP_BUFFER_BYTES);
      case SNAPPY -> new SnappyOutputStream(out);
      case LZ4 -> new LZ4FrameOutputStream(out, LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB);
      case ZSTD -> new ZstdOutputStreamNoFinalizer(out, RecyclingBufferPool.INSTANCE);
    };
  }

  private InputStream unpacking(InputStream in) throws IOException {
    return switch (this) {
      case NONE, SNAPPY -> throw new IllegalStateException(this + " is not read as a stream");
      case GZIP -> new GZIPInputStream(in, GZIP_BUFFER_BYTES);
      case LZ4 -> new LZ4FrameInputStream(in, /* readSingleFrame= */ true);
      case ZSTD -> new ZstdInputStreamNoFinalizer(in, RecyclingBufferPool.INSTANCE);
    };
  }
}
