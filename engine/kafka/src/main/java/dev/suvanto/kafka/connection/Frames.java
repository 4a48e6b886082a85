package dev.suvanto.kafka.connection;

import dev.suvanto.kafka.call.Session;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Cuts one connection's bytes into frames. A frame gets memory only once its size has passed the
 * limit and the budget; until then its bytes stay in the socket. For the connection's thread.
 */
final class Frames {
  /**
   * A lone request this small skips the budget, so heartbeats pass while producers wait. A client
   * that has not signed in may send no larger one.
   */
  private static final int SMALL_BYTES = 16 << 10;

  /** Key, version, correlation id, and the length of a client id. */
  private static final int LEAST_BYTES = 10;

  /** Its taker releases the bytes and, once the request is done with, the charge. */
  record Frame(ByteBuf bytes, int chargedBytes) {}

  private final Channel channel;
  private final Budget budget;
  private final int maxBytes;
  private final Session session;
  private final Runnable granted;
  private final Queue<ByteBuf> unread = new ArrayDeque<>();
  private int sizeBytesRead;
  private int size;
  private int chargedBytes;
  private boolean queued;
  private @Nullable ByteBuf partial;
  private long partialSinceNanos;

  /** {@code resume} runs on the connection's thread when a wait for memory is over. */
  Frames(Channel channel, Budget budget, int maxBytes, Session session, Runnable resume) {
    this.session = session;
    this.channel = channel;
    this.budget = budget;
    this.maxBytes = maxBytes;
    granted =
        () ->
            channel
                .eventLoop()
                .execute(
                    () -> {
                      queued = false;
                      resume.run();
                    });
  }

  void add(ByteBuf bytes) {
    unread.add(bytes);
  }

  boolean wantsBytes() {
    return unread.isEmpty() && !queued;
  }

  boolean waitsForMemory() {
    return queued;
  }

  /** For how long a frame that holds memory has been arriving, or 0. */
  long arrivingNanos(long nowNanos) {
    return partial == null ? 0 : nowNanos - partialSinceNanos;
  }

  /**
   * The next frame, if it is whole.
   *
   * @param alone whether the connection has no other request in hand
   */
  @Nullable Frame next(boolean alone) {
    if (queued || !readSize(alone)) {
      return null;
    }
    var first = unread.peek();
    if (partial == null && first != null && first.readableBytes() >= size) {
      var whole = first.readRetainedSlice(size);
      dropIfRead(first);
      return finish(whole);
    }
    if (partial == null) {
      partial = channel.alloc().directBuffer(size, size);
      partialSinceNanos = System.nanoTime();
    }
    while (partial.isWritable() && !unread.isEmpty()) {
      var bytes = unread.element();
      partial.writeBytes(bytes, Math.min(bytes.readableBytes(), partial.writableBytes()));
      dropIfRead(bytes);
    }
    return partial.isWritable() ? null : finish(partial);
  }

  /** Says whether the size is known, and the memory for it granted. */
  private boolean readSize(boolean alone) {
    if (sizeBytesRead == Integer.BYTES) {
      return true;
    }
    for (; sizeBytesRead < Integer.BYTES; sizeBytesRead++) {
      var bytes = unread.peek();
      if (bytes == null) {
        return false;
      }
      size = size << Byte.SIZE | bytes.readUnsignedByte();
      dropIfRead(bytes);
    }
    if (size > SMALL_BYTES && session.caller().isEmpty()) {
      throw new BadFrameException(
          "it has not signed in, and sent a request of more than %s bytes".formatted(SMALL_BYTES));
    }
    if (size < (session.expectsBareToken() ? 1 : LEAST_BYTES) || size > maxBytes) {
      throw new BadFrameException(
          "a request claims %s bytes, and must have from %s to %s (suvanto.kafka.max-request-size)"
              .formatted(size, LEAST_BYTES, maxBytes));
    }
    chargedBytes = alone && size <= SMALL_BYTES ? 0 : size;
    queued = chargedBytes > 0 && !budget.claim(chargedBytes, granted);
    return !queued;
  }

  private Frame finish(ByteBuf whole) {
    var frame = new Frame(whole, chargedBytes);
    partial = null;
    sizeBytesRead = 0;
    size = 0;
    chargedBytes = 0;
    return frame;
  }

  private void dropIfRead(ByteBuf first) {
    if (!first.isReadable()) {
      unread.remove().release();
    }
  }

  void close() {
    unread.forEach(ByteBuf::release);
    unread.clear();
    if (partial != null) {
      partial.release();
    }
    if (!budget.withdraw(granted)) {
      budget.release(chargedBytes);
    }
  }
}
