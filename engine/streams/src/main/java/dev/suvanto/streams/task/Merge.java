package dev.suvanto.streams.task;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Chooses which lane's records come next, so that stored records are processed in the same order
 * however fast each is fetched.
 *
 * <p>Tables without an event time come first. The others go by stream time, and in a tie tables
 * before streams. A record waits for a lane with nothing in hand until that lane's watermark has
 * passed it, or the lane was found read to its end after the record arrived. Of its own kind, it
 * never waits for another input that its own task feeds. While the writers of such an input wait
 * for each other, the other inputs go on, since only they can bring what is waited for.
 */
final class Merge {
  private final Lane[] lanes;
  private final boolean[] ready;
  private final Set<Feed> stalled = new HashSet<>();
  private final Probes probes;

  Merge(List<Feed> feeds, Probes probes) {
    this.probes = probes;
    lanes =
        feeds.stream()
            .sorted(
                Comparator.comparing((Feed feed) -> feed.entry.timed())
                    .thenComparing(feed -> !feed.entry.table()))
            .flatMap(feed -> List.of(feed.lanes).stream())
            .toArray(Lane[]::new);
    ready = new boolean[lanes.length];
  }

  List<Lane> lanes() {
    return List.of(lanes);
  }

  /** Processes at most so many records, and says how many. Fewer means that it has to wait. */
  int run(int most) {
    int done = 0;
    stalled.clear();
    while (done < most) {
      int first = first();
      long limitMs = first < 0 ? Long.MIN_VALUE : limitMs(first);
      if (limitMs != Long.MIN_VALUE) {
        done += lanes[first].drain(limitMs, most - done);
      } else if (first >= 0 && isLoopingStream(lanes[first].feed)) {
        stalled.add(lanes[first].feed);
      } else {
        break;
      }
    }
    return done;
  }

  private int first() {
    int first = -1;
    for (int i = 0; i < lanes.length; i++) {
      var lane = lanes[i];
      ready[i] = lane.peek();
      if (!ready[i] && lane.atBarrier()) {
        return -1;
      }
      ready[i] &= !stalled.contains(lane.feed);
      if (ready[i]
          && (first < 0 || (alike(lane, lanes[first]) && lane.headMs() < lanes[first].headMs()))) {
        first = i;
      }
    }
    return first;
  }

  /** Up to which stream time a lane may go on; {@code Long.MIN_VALUE} if not at all. */
  private long limitMs(int first) {
    var chosen = lanes[first];
    long limitMs = Long.MAX_VALUE;
    boolean waits = false;
    for (int i = 0; i < lanes.length; i++) {
      var other = lanes[i];
      boolean alike = alike(chosen, other);
      if (i == first || (!alike && i > first) || (alike && !ready[i] && !mayWait(chosen, other))) {
        continue;
      }
      int losesTies = i < first ? 1 : 0;
      if (ready[i]) {
        limitMs = Math.min(limitMs, other.headMs() - losesTies);
      } else if (alike && other.watermarkMs() >= chosen.headMs() + losesTies) {
        limitMs = Math.min(limitMs, other.watermarkMs() - losesTies);
      } else if (!probes.covers(other, chosen.headTick())) {
        waits = true;
      }
    }
    return waits ? Long.MIN_VALUE : limitMs;
  }

  private static boolean mayWait(Lane chosen, Lane other) {
    return !other.feed.loopsBack || (other.feed.equals(chosen.feed) && isLoopingStream(other.feed));
  }

  private static boolean isLoopingStream(Feed feed) {
    return feed.loopsBack && !feed.entry.table();
  }

  private static boolean alike(Lane one, Lane other) {
    return one.feed.place.timed() == other.feed.place.timed();
  }
}
