package dev.suvanto.persistence.chronicle;

import dev.suvanto.persistence.storage.SegmentFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.SyncMode;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;

/**
 * A new Chronicle queue, open for appending: a directory with a single data file, since its clock
 * stands still. A queue is never opened a second time, so its stale locks, torn tails and unchecked
 * indexes are never read.
 *
 * <p>Chronicle writes through a mapping, where a full disk is a signal that kills the JVM. The
 * caller must therefore have written zeros wherever an excerpt will land, and {@link
 * #PREWRITTEN_BYTES} of them to each of {@link #PREWRITTEN_FILES}. Thread-safe, so that a close
 * cannot unmap under an append.
 */
public final class ExcerptQueue implements AutoCloseable {
  public static final String DATA_FILE = "19700101F.cq4";
  public static final String LOCK_FILE = "metadata.cq4t";

  /** Chronicle renames the second to {@link #DATA_FILE}. */
  public static final List<String> PREWRITTEN_FILES = List.of(LOCK_FILE, "19700101F.precreated");

  public static final int PREWRITTEN_BYTES = 64 << 10;

  /** An excerpt may take a quarter of a block. */
  private static final int BLOCK_BYTES = 32 << 20;

  /** The log has its own index. Chronicle's is one small block, so none lies between excerpts. */
  private static final int INDEX_COUNT = 32;

  private static final int INDEX_SPACING = 2 * SegmentFile.MAX_EXCERPTS / INDEX_COUNT;

  static {
    // No report to an outside host, no banner and no thread, unless the host has chosen otherwise.
    var properties = System.getProperties();
    properties.putIfAbsent("chronicle.analytics.disable", "true");
    properties.putIfAbsent("chronicle.announcer.disable", "true");
    properties.putIfAbsent("chronicle.disk.monitor.disable", "true");
    properties.putIfAbsent("disable.perf.info", "true");
    properties.putIfAbsent("background.releaser", "false");
  }

  private final SingleChronicleQueue queue;
  private final ExcerptAppender appender;
  private volatile long position = SegmentFile.FIRST_EXCERPT_POSITION;
  private boolean closed;

  private ExcerptQueue(SingleChronicleQueue queue) {
    this.queue = queue;
    appender = queue.createAppender();
    appender.singleThreadedCheckDisabled(true);
    // A first excerpt of zeros holds the marks, and puts the next at a place known without parsing.
    try (var document = appender.writingDocument()) {
      Bytes<?> bytes = document.wire().bytes();
      bytes.writeSkip(SegmentFile.MARKS_POSITION - bytes.writePosition());
      bytes.write(new byte[SegmentFile.FIRST_EXCERPT_POSITION - SegmentFile.MARKS_POSITION]);
    }
  }

  /** Needs {@link JdkPackages} open. */
  public static ExcerptQueue create(Path directory) throws IOException {
    SingleChronicleQueue queue = null;
    try {
      queue = builder(directory).build();
      return new ExcerptQueue(queue);
    } catch (RuntimeException | InternalError e) {
      if (queue != null) {
        queue.close();
      }
      throw new IOException("Chronicle could not create a queue in " + directory, e);
    }
  }

  static SingleChronicleQueueBuilder builder(Path directory) {
    return SingleChronicleQueueBuilder.binary(directory)
        .rollCycle(RollCycles.FAST_DAILY)
        .timeProvider(() -> 0L)
        .blockSize(BLOCK_BYTES)
        .indexCount(INDEX_COUNT)
        .indexSpacing(INDEX_SPACING)
        .syncMode(SyncMode.NONE);
  }

  /** Where the next excerpt will start. */
  public long position() {
    return position;
  }

  /** Where the next excerpt's data will start, behind a prefix of this size. */
  public long dataPosition(int prefixBytes) {
    return position + Integer.BYTES + prefixBytes;
  }

  public void append(byte[] prefix, byte[] data, int start, int length) throws IOException {
    append(prefix, length, bytes -> bytes.write(data, start, length));
  }

  /** Appends an excerpt whose data the caller has already written at its {@link #dataPosition}. */
  public void adopt(byte[] prefix, int length) throws IOException {
    append(prefix, length, bytes -> bytes.writeSkip(length));
  }

  private synchronized void append(byte[] prefix, int length, Consumer<Bytes<?>> data)
      throws IOException {
    if (closed) {
      throw new IOException("The queue in " + queue.fileAbsolutePath() + " is closed");
    }
    try (var document = appender.writingDocument()) {
      try {
        Bytes<?> bytes = document.wire().bytes();
        if (bytes.writePosition() != position + Integer.BYTES) {
          throw new IllegalStateException("The excerpt would start at " + bytes.writePosition());
        }
        data.accept(bytes.write(prefix));
      } catch (RuntimeException | InternalError e) {
        document.rollbackOnClose();
        throw e;
      }
    } catch (RuntimeException | InternalError e) {
      throw new IOException("Chronicle could not append to " + queue.fileAbsolutePath(), e);
    }
    position = position + SegmentFile.framedBytes(prefix.length + length);
  }

  /** Frees the files and the mappings. */
  @Override
  public synchronized void close() {
    closed = true;
    queue.close();
  }
}
