package dev.suvanto.actors.partition;

import dev.suvanto.actors.cold.ColdTier;
import dev.suvanto.actors.partition.Command.Fetch;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Alarm;
import dev.suvanto.persistence.storage.ColdUnavailableException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;

/**
 * One leader's fetches that need cold storage. While that is out of reach, a fetch that cannot wait
 * fails with the cause, and one that can is tried again until it is served or cancelled.
 */
final class ColdFetches {
  private static final long RETRY_MS = 1_000;

  private final Replica replica;
  private final ColdTier tier;
  private final Address<Command.Request> again;
  private final Alarm retry;

  /** The unanswered ones. The readers' credit bounds them. */
  private final Set<Fetch> reading = new LinkedHashSet<>();

  private final Set<Fetch> stalled = new LinkedHashSet<>();

  /** {@code again} serves a fetch there and then. */
  ColdFetches(Replica replica, Address<Command.Request> again) {
    this.replica = replica;
    this.again = again;
    tier = replica.host().cold().orElseThrow();
    retry = new Alarm(replica.host().stage().clock(), () -> replica.later(this::onRetry));
  }

  void read(Fetch fetch, Callable<FetchResult> load) {
    reading.add(fetch);
    tier.readers()
        .execute(
            () -> {
              boolean wasMissing = tier.isMissing();
              try {
                var result = load.call();
                replica.later(() -> onRead(fetch, result));
                if (wasMissing) {
                  tier.lookAgain();
                }
              } catch (Exception | InternalError e) {
                replica.later(() -> onFailed(fetch, e));
                if (!wasMissing) {
                  tier.lookAgain();
                }
              }
            });
  }

  /** Takes over a fetch that was planned as hot, and whose segment has moved or gone since. */
  void failedHot(Fetch fetch, ColdUnavailableException cause) {
    reading.add(fetch);
    onFailed(fetch, cause);
  }

  void cancel(Fetch fetch) {
    reading.remove(fetch);
    stalled.remove(fetch);
  }

  /** Gives up those that are still unanswered. */
  List<Fetch> dismiss() {
    retry.clear();
    var unanswered = new ArrayList<>(reading);
    unanswered.addAll(stalled);
    reading.clear();
    stalled.clear();
    return unanswered;
  }

  private void onRead(Fetch fetch, FetchResult result) {
    if (reading.remove(fetch)) {
      fetch.replyTo.tell(result);
    }
  }

  private void onFailed(Fetch fetch, Throwable cause) {
    if (!reading.remove(fetch)) {
      return;
    }
    if (cause instanceof ColdUnavailableException && fetch.isPatient()) {
      stalled.add(fetch);
      retry.ringWithin(RETRY_MS);
    } else {
      replica.unreadable(cause, fetch::refuse);
    }
  }

  private void onRetry() {
    retry.clear();
    var waiting = List.copyOf(stalled);
    stalled.clear();
    waiting.forEach(again::tell);
  }
}
