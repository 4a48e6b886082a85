package dev.suvanto.actors.partition;

import dev.suvanto.actors.stage.Alarm;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The while in which a leader takes no appends, so that its successor has all that it took. */
final class HandOver {
  private static final long QUIESCE_MS = 1_000;

  /** How long appends are held for a hand-over that does not come. */
  private static final long HOLD_MS = 3_000;

  private final Alarm alarm;
  private final Runnable resume;
  private @Nullable CompletableFuture<Void> quiet;

  /** {@code resume} is run when appends may go on after all. */
  HandOver(Replica replica, Runnable resume) {
    this.resume = resume;
    alarm = new Alarm(replica.host().stage().clock(), () -> replica.later(this::onDue));
  }

  boolean isUnderWay() {
    return alarm.isSet();
  }

  /** Answers at {@link #quiet}, or after a second without. */
  void begin(CompletableFuture<Void> replyTo) {
    quiet = replyTo;
    alarm.ringWithin(QUIESCE_MS);
  }

  /** No append is waiting for its acknowledgement. */
  void quiet() {
    if (quiet != null) {
      end();
      alarm.ringWithin(HOLD_MS);
    }
  }

  void end() {
    alarm.clear();
    if (quiet != null) {
      quiet.complete(null);
      quiet = null;
    }
  }

  private void onDue() {
    if (quiet != null) {
      quiet();
    } else if (isUnderWay()) {
      end();
      resume.run();
    }
  }
}
