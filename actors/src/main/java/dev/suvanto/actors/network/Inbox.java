package dev.suvanto.actors.network;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts one session's datagrams in order, and their chunks together again. Chunks that an {@link
 * Outbox} cannot have made end in a {@link RuntimeException}.
 */
final class Inbox {
  /** A whole message: its fields, then each batch. */
  record Message(Service service, List<byte[]> parts) {}

  private static final Service[] SERVICES = Service.values();

  private final NavigableMap<Long, ByteBuffer> early = new TreeMap<>();
  private final Map<Service, Assembly> assemblies = new HashMap<>();
  private long received;
  private long knownSent;

  /** How many datagrams have come with no gap. */
  long received() {
    return received;
  }

  /** How many after those are known to have been sent, and are not here. */
  int missing() {
    long until = early.isEmpty() ? knownSent : early.firstKey();
    return (int) Math.max(0, Math.min(until - received, Outbox.WINDOW_DATAGRAMS));
  }

  void peerHasSent(long count) {
    knownSent = Math.max(knownSent, count);
  }

  void accept(long sequence, ByteBuffer body, Consumer<Message> whole) {
    if (sequence < received) {
      return;
    }
    if (sequence - received >= Outbox.WINDOW_DATAGRAMS) {
      throw new IllegalArgumentException("Datagram " + sequence + " lies beyond the window");
    }
    early.put(sequence, body);
    for (var next = early.remove(received); next != null; next = early.remove(++received)) {
      while (next.hasRemaining()) {
        assemblies.computeIfAbsent(SERVICES[next.get()], Assembly::new).readChunk(next, whole);
      }
    }
  }

  /** The message that one service is in the middle of. */
  private static final class Assembly {
    private final Service service;
    private List<byte[]> parts = new ArrayList<>();
    private byte @Nullable [] part;
    private int filledBytes;
    private long messageBytes;

    Assembly(Service service) {
      this.service = service;
    }

    void readChunk(ByteBuffer in, Consumer<Message> whole) {
      boolean last = in.get() != 0;
      int partBytes = in.getInt();
      int chunkBytes = in.getInt();
      if (part == null) {
        messageBytes += Outbox.cost(partBytes);
        if (messageBytes > Channel.MAX_MESSAGE_BYTES) {
          throw new IllegalArgumentException("A message of " + messageBytes + " bytes or more");
        }
        part = new byte[partBytes];
        filledBytes = 0;
      }
      in.get(part, filledBytes, chunkBytes);
      filledBytes += chunkBytes;
      if (filledBytes == part.length) {
        parts.add(part);
        part = null;
        if (last) {
          whole.accept(new Message(service, parts));
          parts = new ArrayList<>();
          messageBytes = 0;
        }
      }
    }
  }
}
