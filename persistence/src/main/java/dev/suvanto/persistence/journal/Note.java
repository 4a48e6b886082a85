package dev.suvanto.persistence.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.persistence.batch.CorruptBatchException;
import dev.suvanto.persistence.batch.RecordCursor;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * States some {@link Heads} anew. A deletion is a note of what it changes, and a checkpoint a run
 * of notes with all of them. A note is the one record of a control batch that has no producer, so
 * no reader of the topic sees it. Its key is Kafka's control version 0 and the type {@code 0x4a4e}.
 *
 * <pre>
 * value       = heads, each a kind 1, a key or tag as text ({@link Label}), then by kind:
 * 0 events    = highest 8, last offset 8, deleted to 8, writer 8
 * 1 snapshot  = sequence number 8, timestamp 8, first offset 8, chunks 4
 * 2 tag       = first offset 8, last offset 8
 * 3 forgotten = the first sequence number 8 and the last 8 of snapshots that are deleted
 * </pre>
 */
final class Note {
  static final byte[] KEY = {0, 0, 0x4a, 0x4e};

  private static final byte EVENTS = 0;
  private static final byte SNAPSHOT = 1;
  private static final byte TAG = 2;
  private static final byte FORGOTTEN = 3;

  private ByteBuffer out = ByteBuffer.allocate(128);

  Note events(String key, EventHead head) {
    begin(EVENTS, key, 32).putLong(head.highest()).putLong(head.lastOffset());
    out.putLong(head.deletedTo()).putLong(head.writer());
    return this;
  }

  Note snapshot(String key, SnapshotHead head) {
    begin(SNAPSHOT, key, 28).putLong(head.sequenceNr()).putLong(head.timestampMs());
    out.putLong(head.firstOffset()).putInt(head.chunks());
    return this;
  }

  Note forgotten(String key, long from, long to) {
    begin(FORGOTTEN, key, 16).putLong(from).putLong(to);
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
          case SNAPSHOT ->
              into.onSnapshot(
                  key, new SnapshotHead(in.getLong(), in.getLong(), in.getLong(), in.getInt()));
          case FORGOTTEN -> into.forget(key, in.getLong(), in.getLong());
          case TAG -> into.set(key, new TagSpan(in.getLong(), in.getLong()));
          default -> throw new CorruptBatchException("A note has a head of unknown kind " + kind);
        }
      }
    } catch (BufferUnderflowException e) {
      throw Label.cutShort();
    }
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
