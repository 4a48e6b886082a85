package dev.suvanto.actors.network;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * What one session has yet to send, and what it has sent but may have to send again. It copies no
 * bytes. Services take turns, chunk by chunk, within one window.
 *
 * <p>A message is one or more parts: its fields, then each batch. A part is cut into chunks:
 *
 * <pre>
 *  0  service       1
 *  1  last          1   1 if this part ends its message
 *  2  part length   4
 *  6  chunk length  4
 * 10  bytes
 * </pre>
 */
final class Outbox {
  static final int CHUNK_HEADER_BYTES = 10;

  /** The most datagrams in flight: far below the 3,072 messages that Artery queues. */
  static final int WINDOW_DATAGRAMS = 512;

  /** Roughly what a queued part costs in memory, however short it is. */
  private static final int PART_COST_BYTES = 96;

  /** The chunks of one datagram. */
  record Body(
      long sequence, List<ByteBuffer> pieces, int sizeBytes, boolean wantsAcknowledgement) {}

  private record Part(ByteBuffer rest, int lengthBytes, boolean last) {}

  private record Line(int service, Queue<Part> parts) {}

  private final int bodyBytes;
  private final int windowBytes;
  private final Map<Integer, Line> lines = new HashMap<>();
  private final Queue<Line> turns = new ArrayDeque<>();
  private final Queue<Body> inFlight = new ArrayDeque<>();
  private long queuedBytes;
  private long inFlightBytes;
  private long sent;
  private long bytesSinceAsking;

  Outbox(int bodyBytes, int windowBytes) {
    this.bodyBytes = bodyBytes;
    this.windowBytes = windowBytes;
  }

  /** What a part counts for against the limits on a message and on a queue. */
  static long cost(int partBytes) {
    return (long) partBytes + PART_COST_BYTES;
  }

  void add(int service, List<ByteBuffer> parts) {
    var line = lines.computeIfAbsent(service, id -> new Line(id, new ArrayDeque<>()));
    if (line.parts().isEmpty()) {
      turns.add(line);
    }
    for (int i = 0; i < parts.size(); i++) {
      var part = parts.get(i);
      line.parts().add(new Part(part, part.remaining(), i == parts.size() - 1));
      queuedBytes += cost(part.remaining());
    }
  }

  /** The next datagram, if there is something to send and the window has room. */
  @Nullable Body next() {
    if (turns.isEmpty() || inFlightBytes >= windowBytes || inFlight.size() >= WINDOW_DATAGRAMS) {
      return null;
    }
    var pieces = new ArrayList<ByteBuffer>();
    int size = 0;
    while (!turns.isEmpty() && bodyBytes - size > CHUNK_HEADER_BYTES) {
      var line = turns.remove();
      size += cut(line, bodyBytes - size - CHUNK_HEADER_BYTES, pieces);
      if (!line.parts().isEmpty()) {
        turns.add(line);
      }
    }
    bytesSinceAsking += size;
    boolean ask = bytesSinceAsking >= windowBytes / 4 || (sent + 1) % (WINDOW_DATAGRAMS / 4) == 0;
    if (ask) {
      bytesSinceAsking = 0;
    }
    var body = new Body(sent++, pieces, size, ask);
    inFlight.add(body);
    inFlightBytes += size;
    return body;
  }

  private int cut(Line line, int roomBytes, List<ByteBuffer> pieces) {
    var part = line.parts().element();
    var rest = part.rest();
    int length = Math.min(roomBytes, rest.remaining());
    pieces.add(
        ByteBuffer.allocate(CHUNK_HEADER_BYTES)
            .put((byte) line.service())
            .put((byte) (part.last() ? 1 : 0))
            .putInt(part.lengthBytes())
            .putInt(length)
            .flip());
    pieces.add(rest.slice(rest.position(), length));
    rest.position(rest.position() + length);
    queuedBytes -= length;
    if (!rest.hasRemaining()) {
      line.parts().remove();
      queuedBytes -= PART_COST_BYTES;
    }
    return CHUNK_HEADER_BYTES + length;
  }

  /** Forgets the first {@code count} datagrams, and says whether that was news. */
  boolean acknowledge(long count) {
    if (count > sent) {
      throw new IllegalArgumentException(count + " datagrams acknowledged of " + sent + " sent");
    }
    int before = inFlight.size();
    while (!inFlight.isEmpty() && inFlight.element().sequence() < count) {
      inFlightBytes -= inFlight.remove().sizeBytes();
    }
    return inFlight.size() < before;
  }

  /** The unacknowledged datagrams before a sequence number. */
  List<Body> before(long sequence) {
    return inFlight.stream().takeWhile(body -> body.sequence() < sequence).toList();
  }

  long sent() {
    return sent;
  }

  long queuedBytes() {
    return queuedBytes;
  }

  boolean awaitsAcknowledgement() {
    return !inFlight.isEmpty();
  }
}
