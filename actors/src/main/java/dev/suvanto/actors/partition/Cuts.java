package dev.suvanto.actors.partition;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Alarm;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.persistence.log.LogOutline;
import dev.suvanto.persistence.log.PinnedLog;
import dev.suvanto.persistence.log.Trail;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * What one leader does for backups: it holds its watermark still for a moment, and then keeps what
 * lay below until that has been copied. Both end by themselves if the backup's node dies, and with
 * the leadership. For the partition's thread.
 */
public final class Cuts {
  /** How long a cut is kept that nobody {@linkplain #renew renews}. */
  public static final Duration LEASE = Duration.ofMinutes(1);

  /** Work on the partition's thread, which answers through a stage. */
  @FunctionalInterface
  public interface Step<T> {
    void take(Cuts cuts, CompletableFuture<T> replyTo) throws IOException;
  }

  private static final class Cut {
    final PinnedLog log;
    boolean paused = true;
    long dueMs;

    Cut(PinnedLog log, long dueMs) {
      this.log = log;
      this.dueMs = dueMs;
    }
  }

  private final Replica replica;
  private final int leaderEpoch;
  private final Clock clock;
  private final Runnable advance;
  private final Alarm alarm;
  private final Map<Long, Cut> cuts = new LinkedHashMap<>();
  private boolean pausing;

  Cuts(Replica replica, int leaderEpoch, Runnable advance) {
    this.leaderEpoch = leaderEpoch;
    this.replica = replica;
    this.advance = advance;
    clock = replica.host().stage().clock();
    alarm = new Alarm(clock, () -> replica.later(this::onAlarm));
  }

  public int leaderEpoch() {
    return leaderEpoch;
  }

  /**
   * Cuts the log at its watermark. Nothing more is acknowledged or read until {@link #resume}, or
   * for this long. Appends, forces and replication go on. An id must never be given twice.
   */
  public LogOutline make(long id, long pauseMs) throws IOException {
    var cut = new Cut(replica.log().pin(replica.highWatermark()), clock.monotonicMs() + pauseMs);
    cuts.put(id, cut);
    review();
    return cut.log.outline();
  }

  /** Ends the pause, or fails if that has not lasted until now. */
  public void resume(long id) {
    var cut = existing(id);
    cut.paused = false;
    renew(id);
    review();
  }

  public void renew(long id) {
    var cut = cuts.get(id);
    if (cut != null && !cut.paused) {
      cut.dueMs = clock.monotonicMs() + LEASE.toMillis();
    }
  }

  /** Reads the first batches in a range on a disk thread. It finds none only if there are none. */
  public void read(
      long id, long from, long to, int maxBytes, CompletableFuture<Trail.Stretch> replyTo) {
    var log = existing(id).log;
    var pending = log.read(from, to, maxBytes);
    Runnable load =
        () -> {
          try {
            replyTo.complete(pending.load());
          } catch (IOException | RuntimeException | InternalError e) {
            replica.unreadable(e, replyTo::completeExceptionally);
          }
        };
    replica.host().readers(log.isCold(from)).execute(load);
  }

  public void drop(long id) {
    var cut = cuts.remove(id);
    if (cut != null) {
      cut.log.close();
      review();
    }
  }

  boolean isPausing() {
    return pausing;
  }

  void dismiss() {
    alarm.clear();
    cuts.values().forEach(cut -> cut.log.close());
    cuts.clear();
    pausing = false;
  }

  private Cut existing(long id) {
    var cut = cuts.get(id);
    if (cut == null) {
      throw new Fault(
          Fault.Kind.CONFLICT,
          "Partition %s changed its leader, or did not hear from the backup in time."
              .formatted(replica.id()));
    }
    return cut;
  }

  private void onAlarm() {
    long nowMs = clock.monotonicMs();
    cuts.values().stream().filter(cut -> cut.dueMs <= nowMs).forEach(cut -> cut.log.close());
    cuts.values().removeIf(cut -> cut.dueMs <= nowMs);
    review();
  }

  private void review() {
    alarm.clear();
    cuts.values().forEach(cut -> alarm.ringWithin(cut.dueMs - clock.monotonicMs()));
    boolean wasPausing = pausing;
    pausing = cuts.values().stream().anyMatch(cut -> cut.paused);
    if (wasPausing && !pausing) {
      advance.run();
    }
  }
}
