package dev.suvanto.persistence.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.suvanto.persistence.batch.CorruptBatchException;
import dev.suvanto.persistence.batch.RawHeader;
import dev.suvanto.persistence.batch.RecordCursor;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The header {@code journal}, which every record of a journal's log has, and has alone. Numbers are
 * big-endian, and a text is a length of 4 bytes and then UTF-8.
 *
 * <pre>
 * label    = version 1 (= 1), kind 1, checkpoint 8, then by kind:
 * 0 event  = sequence number 8, previous offset 8, writer text, count 4, tag texts, details
 * 1 chunk  = sequence number 8, first offset 8, timestamp 8, chunks 4
 * 2 note   = nothing
 * </pre>
 *
 * <p>{@code checkpoint} is where the last whole checkpoint starts, so the log's last record tells
 * how little of the log must be read to know its {@link Heads}. Bytes that do not follow this
 * layout end in a {@link CorruptBatchException}.
 */
public final class Label {
  public static final String HEADER = "journal";

  /** What a record takes beside its key, value, texts and details, at most. */
  static final int MAX_OVERHEAD_BYTES = 96;

  enum Kind {
    EVENT,
    CHUNK,
    NOTE
  }

  private static final byte[] NAME = HEADER.getBytes(UTF_8);
  private static final byte VERSION = 1;
  private static final Kind[] KINDS = Kind.values();
  private static final int CHECKPOINT = 2;
  private static final int SEQUENCE_NR = 10;
  private static final int LINK = 18;
  private static final int REST = 26;

  private final ByteBuffer bytes;

  private Label(byte @Nullable [] header) {
    if (header == null || header.length < SEQUENCE_NR) {
      throw new CorruptBatchException("A record of the journal has no label");
    }
    if (header[0] != VERSION || header[1] < 0 || header[1] >= KINDS.length) {
      throw new CorruptBatchException(
          "A record of the journal has format version %d and kind %d, and this release reads version %d"
              .formatted(header[0], header[1], VERSION));
    }
    bytes = ByteBuffer.wrap(header);
    if (kind() != Kind.NOTE && header.length < REST) {
      throw cutShort();
    }
  }

  public static Label of(RecordCursor record) {
    return new Label(record.hasHeaders() ? record.headers().get(0).value() : null);
  }

  /** From the value of the header. */
  public static Label of(byte[] header) {
    return new Label(header);
  }

  public long checkpoint() {
    return bytes.getLong(CHECKPOINT);
  }

  public long sequenceNr() {
    return bytes.getLong(SEQUENCE_NR);
  }

  /** The event that this label came with. */
  public StoredEvent event(String key, RecordCursor record) {
    var writer = writer();
    var tags = tags();
    var details = Arrays.copyOfRange(bytes.array(), bytes.position(), bytes.limit());
    var event = new Event(sequenceNr(), writer, tags, details, requireNonNull(record.copyValue()));
    return new StoredEvent(key, record.offset(), bytes.getLong(LINK), record.timestampMs(), event);
  }

  public List<String> tags() {
    writer();
    try {
      int count = bytes.getInt();
      var tags = new ArrayList<String>();
      while (tags.size() < count) {
        tags.add(text(bytes));
      }
      return tags;
    } catch (BufferUnderflowException e) {
      throw cutShort();
    }
  }

  public static String keyOf(RecordCursor record) {
    return new String(record.array(), record.keyStart(), record.keyLength(), UTF_8);
  }

  Kind kind() {
    return KINDS[bytes.get(1)];
  }

  String writer() {
    return text(bytes.position(REST));
  }

  SnapshotHead snapshot() {
    if (bytes.limit() < REST + 12) {
      throw cutShort();
    }
    return new SnapshotHead(
        sequenceNr(), bytes.getLong(REST), bytes.getLong(LINK), bytes.getInt(REST + 8));
  }

  static List<RawHeader> ofEvent(long checkpoint, Event event, long previousOffset) {
    byte[] writer = event.writer().getBytes(UTF_8);
    var tags = new byte[event.tags().size()][];
    int size = REST + 4 + writer.length + 4 + event.details().length;
    for (int i = 0; i < tags.length; i++) {
      tags[i] = event.tags().get(i).getBytes(UTF_8);
      size += 4 + tags[i].length;
    }
    var out = begin(Kind.EVENT, checkpoint, size).putLong(event.sequenceNr());
    out.putLong(previousOffset).putInt(writer.length).put(writer).putInt(tags.length);
    for (byte[] tag : tags) {
      out.putInt(tag.length).put(tag);
    }
    return header(out.put(event.details()));
  }

  static List<RawHeader> ofChunk(long checkpoint, SnapshotHead snapshot) {
    return header(
        begin(Kind.CHUNK, checkpoint, REST + 12)
            .putLong(snapshot.sequenceNr())
            .putLong(snapshot.firstOffset())
            .putLong(snapshot.timestampMs())
            .putInt(snapshot.chunks()));
  }

  static List<RawHeader> ofNote(long checkpoint) {
    return header(begin(Kind.NOTE, checkpoint, SEQUENCE_NR));
  }

  static String text(ByteBuffer in) {
    int length = in.remaining() < Integer.BYTES ? -1 : in.getInt();
    if (length < 0 || length > in.remaining()) {
      throw cutShort();
    }
    var text = new String(in.array(), in.arrayOffset() + in.position(), length, UTF_8);
    in.position(in.position() + length);
    return text;
  }

  static CorruptBatchException cutShort() {
    return new CorruptBatchException("A record of the journal is cut short");
  }

  private static ByteBuffer begin(Kind kind, long checkpoint, int size) {
    var code = (byte) Arrays.binarySearch(KINDS, kind);
    return ByteBuffer.allocate(size).put(VERSION).put(code).putLong(checkpoint);
  }

  @SuppressWarnings("ByteBufferBackingArray") // It is the buffer that begin allocated.
  private static List<RawHeader> header(ByteBuffer label) {
    return List.of(new RawHeader(NAME, label.array()));
  }
}
