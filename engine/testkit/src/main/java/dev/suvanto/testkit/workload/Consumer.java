package dev.suvanto.testkit.workload;

import dev.suvanto.CommitMode;
import java.time.Duration;
import java.util.Optional;

/**
 * A client that reads one topic from its oldest record. An immutable value. Times count from the
 * workload's start. It subscribes again whenever its engine restarts or its subscription fails, and
 * skips what retention has deleted.
 *
 * @param group empty for a reader without one
 * @param commit under {@link CommitMode#BY_HAND} it commits each entry that it has handled
 * @param handling how long each entry takes, by the engine's clock
 * @param absence how long after a restart of its engine it subscribes again
 * @param fate empty if it goes on until the run is over
 */
public record Consumer(
    String topic,
    Optional<String> group,
    CommitMode commit,
    Duration handling,
    Duration start,
    Duration absence,
    Optional<Fate> fate) {

  /** The processing deadline of a consumer that is to hang. */
  static final Duration DEADLINE = Duration.ofSeconds(1);

  /** Long enough for a missed deadline to be noticed at the default heartbeat. */
  static final Duration HANG = Duration.ofSeconds(4);

  /** What happens to a consumer, and when. */
  public record Fate(Kind kind, Duration time) {
    /** See {@link #leavesAt}, {@link #crashesAt} and {@link #hangsAt}. */
    public enum Kind {
      LEAVES,
      CRASHES,
      HANGS
    }
  }

  public Consumer {
    Require.notNegative("The time for an entry", handling);
    Require.notNegative("A consumer's start", start);
    Require.notNegative("A consumer's absence", absence);
    Require.notNegative(
        "The time from a consumer's start to its fate",
        fate.map(Fate::time).orElse(start).minus(start));
  }

  /** A member of a group. */
  public static Consumer member(String topic, String group) {
    return of(topic, Optional.of(group));
  }

  /** A reader of all partitions, which commits nothing. */
  public static Consumer reader(String topic) {
    return of(topic, Optional.empty());
  }

  /** For a member. All members of one group should commit alike. */
  public Consumer commit(CommitMode mode) {
    return new Consumer(topic, group, mode, handling, start, absence, fate);
  }

  /** Takes this long over each entry until the run has healed, and then hurries. */
  public Consumer slow(Duration perEntry) {
    return new Consumer(topic, group, commit, perEntry, start, absence, fate);
  }

  public Consumer joinsAt(Duration time) {
    return new Consumer(topic, group, commit, handling, time, absence, fate);
  }

  /** Stays away for this long after each restart of its engine, while the writers go on. */
  public Consumer returnsAfter(Duration delay) {
    return new Consumer(topic, group, commit, handling, start, delay, fate);
  }

  /** Finishes its entry, commits and leaves. A consumer has one fate, the last that was given. */
  public Consumer leavesAt(Duration time) {
    return meets(Fate.Kind.LEAVES, time);
  }

  /** Goes silent for good, as if its process had died. */
  public Consumer crashesAt(Duration time) {
    return meets(Fate.Kind.CRASHES, time);
  }

  /** Spends four seconds on its next entry, with a deadline of one, and then goes on. */
  public Consumer hangsAt(Duration time) {
    return meets(Fate.Kind.HANGS, time);
  }

  boolean willHang() {
    return fate.filter(due -> due.kind() == Fate.Kind.HANGS).isPresent();
  }

  private Consumer meets(Fate.Kind kind, Duration time) {
    return new Consumer(
        topic, group, commit, handling, start, absence, Optional.of(new Fate(kind, time)));
  }

  private static Consumer of(String topic, Optional<String> group) {
    return new Consumer(
        topic,
        group,
        CommitMode.AFTER,
        Duration.ZERO,
        Duration.ZERO,
        Duration.ZERO,
        Optional.empty());
  }
}
