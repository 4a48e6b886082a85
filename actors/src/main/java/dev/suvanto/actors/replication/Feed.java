package dev.suvanto.actors.replication;

import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.actors.stage.Throttle;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.log.Log;
import dev.suvanto.persistence.log.Stamped;
import dev.suvanto.persistence.log.Trail;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The leader's end of one stream: it sends the log in order, from memory where it can and from the
 * disk where it must. For the partition's thread.
 */
public final class Feed {
  /** Leaves room in the window beside a follower's partition that has stalled. */
  private static final long MAX_UNANSWERED_BYTES = 4L * Window.CHUNK_BYTES;

  /** With twice the log's size, the most that a slow follower keeps from being freed. */
  private static final long HELD_BACK_ALLOWANCE_BYTES = 1 << 30;

  /** The leader, as a feed sees it. */
  public interface Source {
    Log log();

    long highWatermark();

    /** What lies before this is to be forced at once. */
    long forceOffset();

    /** The batches from an offset on, or none if that offset is not in memory. */
    List<Batch> recent(long fromOffset, int maxBytes);

    /** Where a read runs, by whether it needs cold storage. */
    Executor readers(boolean isCold);

    /** Whether this feed is one to be throttled. */
    boolean isCatchingUp();

    /** The feed can go no further, and should be closed. */
    void unreadable(Throwable cause);
  }

  private record Unanswered(long number, Window.Claim claim, long bytes) {}

  private final long stream;
  private final Link link;
  private final Source source;
  private final Stage stage;
  private final Throttle throttle;
  private final Address<Turn> self;
  private final Trail trail;
  private final Cancellable listening;
  private final Queue<Unanswered> unanswered = new ArrayDeque<>();
  private Window.@Nullable Claim claim;
  private Cancellable pause = Cancellable.NOTHING;
  private long sent;
  private long unansweredBytes;

  /**
   * What has been written during a catch-up goes unthrottled, so that the follower always gains.
   */
  private long freeBytes;

  private long toldWatermark = -1;
  private long toldStartOffset;
  private long toldForceOffset;

  /** Whether the claim's batches are being read, or wait for the throttle. */
  private boolean busy;

  private boolean closed;

  /** Opens the stream of a follower that has not diverged, or that wants an image. */
  public Feed(
      Message.Follow follow,
      Link link,
      Source source,
      Stage stage,
      Throttle throttle,
      Address<Turn> self,
      Address<Message.OfStream> listener)
      throws IOException {
    this.link = link;
    this.source = source;
    this.stage = stage;
    this.throttle = throttle;
    this.self = self;
    stream = follow.stream();
    var log = source.log();
    boolean needsImage = follow.wantsImage() || follow.endOffset() < log.tailOffset();
    var image = needsImage ? log.image() : null;
    trail = needsImage ? log.trailFromSnapshot() : log.trailFrom(follow.endOffset());
    listening = link.listen(stream, listener);
    if (image != null) {
      send(new Message.Image(stream, image));
    }
    tell();
  }

  public long stream() {
    return stream;
  }

  public void appended(Batch batch) {
    freeBytes = source.isCatchingUp() ? freeBytes + batch.sizeBytes() : 0;
    pump();
  }

  /** Frees the room of the messages that the follower is done with. */
  public void handled(long count) {
    while (!unanswered.isEmpty() && unanswered.element().number() <= count) {
      var done = unanswered.remove();
      unansweredBytes -= done.bytes();
      done.claim().release();
    }
  }

  /** Whether the follower has yet to hear of the watermark, the start or a force. */
  public boolean hasNews() {
    return !trail.isInSnapshot()
        && (toldWatermark != source.highWatermark()
            || toldForceOffset != source.forceOffset()
            || toldStartOffset != source.log().startOffset());
  }

  /** Tells the news without waiting for a batch to carry it. */
  public void tell() {
    if (hasNews()) {
      sendRecords(List.of());
    }
  }

  /** Whether the follower is so far behind that it had better start again from the snapshot. */
  public boolean holdsBackTooMuch() {
    return trail.heldBackBytes() > HELD_BACK_ALLOWANCE_BYTES + 2 * source.log().sizeBytes();
  }

  /** Sends as much as there is room for. */
  public void pump() {
    while (!closed
        && !busy
        && unansweredBytes < MAX_UNANSWERED_BYTES
        && (trail.isInSnapshot() || trail.offset() < source.log().endOffset())
        && hasRoom()) {
      List<Batch> recent =
          trail.isInSnapshot() ? List.of() : source.recent(trail.offset(), Window.CHUNK_BYTES);
      if (recent.isEmpty()) {
        read();
      } else {
        offer(stampNow(recent));
      }
    }
  }

  public void close() {
    closed = true;
    listening.cancel();
    pause.cancel();
    trail.close();
    if (claim != null) {
      claim.release();
    }
    handled(Long.MAX_VALUE);
    link.send(new Message.End(stream));
  }

  private boolean hasRoom() {
    var window = link.window(source.isCatchingUp());
    if (claim != null && !claim.isOn(window)) {
      claim.release();
      claim = null;
    }
    if (claim == null) {
      claim = window.claim(() -> self.tell(this::pump));
    }
    return claim.isGranted();
  }

  private Trail.Stretch stampNow(List<Batch> batches) {
    long nowMs = stage.clock().nowMs();
    var stamped = new ArrayList<Stamped>(batches.size());
    for (var batch : batches) {
      stamped.add(new Stamped(batch, nowMs));
    }
    return new Trail.Stretch(stamped, nowMs);
  }

  private void read() {
    busy = true;
    var pending = trail.read(Window.CHUNK_BYTES);
    source
        .readers(trail.isCold())
        .execute(
            () -> {
              try {
                var stretch = pending.load();
                resume(() -> offer(stretch));
              } catch (IOException | RuntimeException | InternalError e) {
                resume(() -> source.unreadable(e));
              }
            });
  }

  private void offer(Trail.Stretch stretch) {
    long bytes = MessageWire.weigh(stretch.batches());
    Objects.requireNonNull(claim).resize(bytes);
    var delay = source.isCatchingUp() ? charge(bytes) : Duration.ZERO;
    if (delay.isZero()) {
      send(stretch, bytes);
    } else {
      busy = true;
      pause = stage.clock().schedule(delay, () -> resume(() -> send(stretch, bytes)));
    }
  }

  private Duration charge(long bytes) {
    long owedBytes = bytes - freeBytes;
    freeBytes = Math.max(0, -owedBytes);
    long nowMs = stage.clock().monotonicMs();
    return owedBytes > 0 ? throttle.pauseAfter(owedBytes, nowMs, nowMs) : Duration.ZERO;
  }

  private void resume(Runnable step) {
    self.tell(
        () -> {
          if (!closed) {
            busy = false;
            step.run();
            pump();
          }
        });
  }

  private void send(Trail.Stretch stretch, long bytes) {
    boolean ofSnapshot = trail.isInSnapshot();
    if (ofSnapshot) {
      send(new Message.ImagePart(stream, stretch));
    } else {
      sendRecords(stretch.batches());
    }
    unanswered.add(new Unanswered(sent, Objects.requireNonNull(claim), bytes));
    unansweredBytes += bytes;
    claim = null;
    trail.pass(stretch.batches().get(stretch.batches().size() - 1).batch());
    if (ofSnapshot) {
      tell();
    }
  }

  private void sendRecords(List<Stamped> batches) {
    toldWatermark = source.highWatermark();
    toldForceOffset = source.forceOffset();
    toldStartOffset = source.log().startOffset();
    send(new Message.Records(stream, batches, toldWatermark, toldStartOffset, toldForceOffset));
  }

  private void send(Message message) {
    sent++;
    link.send(message);
  }
}
