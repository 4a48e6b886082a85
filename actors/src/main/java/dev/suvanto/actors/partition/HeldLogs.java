package dev.suvanto.actors.partition;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Fault.Kind;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.persistence.storage.Folder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.CRC32C;
import org.slf4j.LoggerFactory;

/**
 * The logs that this node has stored something in, kept apart from them. A folder that is missing
 * looks like a partition that was never written, and a replica that took it for one could be
 * elected and have the others cut their logs to match. So a log is listed here before any of it
 * counts. Thread-safe; calls block on the disk.
 *
 * <pre>
 * version 4, count 4, each folder: length 4, its name in UTF-8; CRC-32C of all that 4
 * </pre>
 */
final class HeldLogs {
  static final String FILE = "held-logs";
  private static final int VERSION = 1;

  private final Folder folder;
  private final Set<String> names = new TreeSet<>();
  private final Object storing = new Object();
  private long changes;
  private long storedChanges;

  /** If the list is damaged, it starts again with each log that is opened. */
  HeldLogs(Folder folder) {
    this.folder = folder;
    try {
      folder.read(FILE).ifPresent(this::decode);
    } catch (IOException e) {
      throw new Fault(Kind.UNAVAILABLE, folder.locate(FILE) + " cannot be read: " + e, e);
    }
  }

  synchronized List<String> all() {
    return List.copyOf(names);
  }

  synchronized boolean contains(String name) {
    return names.contains(name);
  }

  /** Durable when it returns. Callers that overlap share a write. */
  void add(String name) throws IOException {
    long change;
    synchronized (this) {
      change = names.add(name) ? ++changes : changes;
    }
    store(change);
  }

  void remove(String name) throws IOException {
    long change;
    synchronized (this) {
      change = names.remove(name) ? ++changes : 0;
    }
    store(change);
  }

  private void store(long change) throws IOException {
    synchronized (storing) {
      if (storedChanges < change) {
        var out = new Encoder().int32(VERSION);
        long covered;
        synchronized (this) {
          out.list(names, Encoder::text);
          covered = changes;
        }
        folder.replace(FILE, out.int32(checksum(out.toBytes(), out.sizeBytes())).toBytes());
        storedChanges = covered;
      }
    }
  }

  private void decode(byte[] bytes) {
    int end = bytes.length - Integer.BYTES;
    var in = new Decoder(bytes);
    if (end >= Integer.BYTES
        && ByteBuffer.wrap(bytes).getInt(end) == checksum(bytes, end)
        && in.int32() == VERSION) {
      names.addAll(in.list(Decoder::text));
    } else {
      LoggerFactory.getLogger(HeldLogs.class)
          .warn("{} is damaged, and is made again from the logs that exist", folder.locate(FILE));
    }
  }

  private static int checksum(byte[] bytes, int length) {
    var crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
