package dev.suvanto.persistence.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.persistence.batch.CorruptBatchException;
import dev.suvanto.persistence.batch.RecordCursor;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * States some {@link Heads} anew. A deletion is a note of one head, and a checkpoint is a run of
 * notes with all of them. A note is the one record of a control batch that has no producer, so no
 * reader of the topic sees it. Its key is Kafka's control version 0 and the type {@code 0x4a4e}.
 *
 * <pre>
 * value       = heads, each a kind 1, a key or tag as text ({@link Label}), then by kind:
 * 0 events    = highest 8, last offset 8, deleted to 8, writer 8
 * 1 snapshots = count 4, each: sequence number 8, timestamp 8, first offset 8, chunks 4
 * 2 tag       = first offset 8, last offset 8
 * </pre>
 */
final class Note {
  static final byte[] KEY = {0, 0, 0x4a, 0x4e};

  private static final byte EVENTS = 0;
  private static final byte SNAPSHOTS = 1;
  private static final byte TAG = 2;

  private ByteBuffer out = ByteBuffer.allocate(128);

  Note events(String key, EventHead head) {
    begin(EVENTS, key, 32).putLong(head.highest()).putLong(head.lastOffset());
    out.putLong(head.deletedTo()).putLong(head.writer());
    return this;
  }

  Note snapshots(String key, List<SnapshotHead> heads) {
    begin(SNAPSHOTS, key, 4 + 28 * heads.size()).putInt(heads.size());
    for (var head : heads) {
      out.putLong(head.sequenceNr()).putLong(head.timestampMs());
      out.putLong(head.firstOffset()).putInt(head.chunks());
    }
    return this;
  }

  Note tag(String tag, TagSpan span) {
    begin(TAG, tag, 16).putLong(span.firstOffset()).putLong(span.lastOffset());
    return this;
  }

  int sizeBytes() {
    return out.position();
  }

  /** The value so far. The note is then empty again. */
  byte[] take() {
    byte[] value = Arrays.copyOf(out.array(), out.position());
    out.clear();
    return value;
  }

  static void read(RecordCursor record, Heads into) {
    var in = ByteBuffer.wrap(record.array(), record.valueStart(), record.valueLength());
    try {
      while (in.hasRemaining()) {
        byte kind = in.get();
        var key = Label.text(in);
        switch (kind) {
          case EVENTS ->
              into.set(key, new EventHead(in.getLong(), in.getLong(), in.getLong(), in.getLong()));
          case SNAPSHOTS -> into.set(key, snapshotsIn(in));
          case TAG -> into.set(key, new TagSpan(in.getLong(), in.getLong()));
          default -> throw new CorruptBatchException("A note has a head of unknown kind " + kind);
        }
      }
    } catch (BufferUnderflowException e) {
      throw Label.cutShort();
    }
  }

  private static List<SnapshotHead> snapshotsIn(ByteBuffer in) {
    var heads = new ArrayList<SnapshotHead>();
    for (int left = in.getInt(); left > 0; left--) {
      heads.add(new SnapshotHead(in.getLong(), in.getLong(), in.getLong(), in.getInt()));
    }
    return heads;
  }

  private ByteBuffer begin(byte kind, String key, int restBytes) {
    byte[] text = key.getBytes(UTF_8);
    int needed = 5 + text.length + restBytes;
    if (out.remaining() < needed) {
      out = ByteBuffer.allocate(2 * out.position() + needed).put(out.flip());
    }
    return out.put(kind).putInt(text.length).put(text);
  }
}
