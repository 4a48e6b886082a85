package dev.suvanto.testkit.history;

import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.ObjIntConsumer;

/** A history's events and faults. A <em>moment</em> is the number of an event. */
final class Timeline {
  static final int NONE = -1;
  static final int NEVER = Integer.MAX_VALUE;

  final List<Event> events;

  /** When a group may lose its members or their commits. */
  final Spans troubles = new Spans();

  /** When what is not forced may be lost. */
  final Spans losses = new Spans();

  final Spans crashes = new Spans();
  final Spans splits = new Spans();
  private final TreeSet<Integer> heals = new TreeSet<>();

  Timeline(List<Event> events) {
    this.events = events;
    each(Event.Healed.class, (healed, now) -> heals.add(now));
    each(Event.Troubled.class, (troubled, now) -> note(troubled.trouble(), now));
  }

  private void note(Trouble trouble, int now) {
    boolean crash = trouble == Trouble.CRASH || trouble == Trouble.POWER_CUT;
    int end = crash ? now : healedAfter(now);
    troubles.add(now, end);
    if (crash) {
      crashes.add(now, end);
    }
    if (trouble == Trouble.POWER_CUT || trouble == Trouble.FAILED_FORCE) {
      losses.add(now, end);
    }
    if (trouble == Trouble.NETWORK) {
      splits.add(now, end);
    }
  }

  int healedAfter(int moment) {
    return Objects.requireNonNullElse(heals.higher(moment), NEVER);
  }

  <E> void each(Class<E> type, ObjIntConsumer<E> visit) {
    for (int now = 0; now < events.size(); now++) {
      if (type.isInstance(events.get(now))) {
        visit.accept(type.cast(events.get(now)), now);
      }
    }
  }

  /**
   * From when a fault can bear on what a client, begun at {@code begun}, did at {@code moment}. A
   * fault is recorded before it strikes, and until it is healed its effects may still be coming.
   */
  int exposedFrom(int begun, int moment) {
    return Math.max(begun, Objects.requireNonNullElse(heals.lower(moment), NONE) + 1);
  }

  boolean isHealthy(int moment) {
    return !troubles.within(exposedFrom(0, moment), moment);
  }

  /** The first moment at which the clock is this far past another moment. Negative is never. */
  int after(int moment, long delayMs) {
    if (delayMs < 0 || moment == NEVER) {
      return NEVER;
    }
    long fromMs = events.get(moment).at() / 1000;
    int low = moment;
    int high = delayMs == 0 ? moment : events.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (events.get(middle).at() / 1000 - fromMs >= delayMs) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low == events.size() ? NEVER : low;
  }
}
