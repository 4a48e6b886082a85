package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.LogPosition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A member's commits and releases on their way. One message is in flight at a time, and all that
 * comes meanwhile is merged into the next, so commits cost no more forces than the disk can give.
 */
final class Outbox {
  private static final int BEATS_BEFORE_REPEAT = 4;

  private static final class Waiter {
    final Set<PartitionId> partitions;
    final Set<PartitionId> notHeld;
    final CompletableFuture<Void> replyTo;
    int beats;

    Waiter(Set<PartitionId> partitions, Set<PartitionId> notHeld, CompletableFuture<Void> replyTo) {
      this.partitions = partitions;
      this.notHeld = notHeld;
      this.replyTo = replyTo;
    }
  }

  private final String group;
  private final GroupSettings settings;
  private Map<PartitionId, GroupCommand.Mark> marks = new LinkedHashMap<>();
  private Map<PartitionId, Long> releases = new LinkedHashMap<>();
  private final List<Waiter> unsent = new ArrayList<>();
  private final List<Waiter> sent = new ArrayList<>();
  private GroupCommand.@Nullable Commit inFlight;
  private long sequence;
  private int unansweredBeats;

  /** After a refusal the next try waits for a heartbeat. */
  private boolean resting;

  Outbox(String group, GroupSettings settings) {
    this.group = group;
    this.settings = settings;
  }

  void commit(
      Map<PartitionId, LogPosition> positions, Holdings holdings, CompletableFuture<Void> replyTo) {
    var waiter = new Waiter(positions.keySet(), new LinkedHashSet<>(), replyTo);
    positions.forEach(
        (partition, position) ->
            holdings
                .epochOf(partition)
                .ifPresentOrElse(
                    epoch -> marks.put(partition, new GroupCommand.Mark(epoch, position)),
                    () -> waiter.notHeld.add(partition)));
    if (waiter.notHeld.size() == positions.size()) {
      answer(waiter, Set.of());
    } else {
      unsent.add(waiter);
    }
  }

  void release(PartitionId partition, long epoch) {
    releases.put(partition, epoch);
  }

  boolean isEmpty() {
    return inFlight == null && marks.isEmpty() && releases.isEmpty();
  }

  /** The message to send now, if there is one. */
  Optional<GroupCommand.Commit> next(MemberId member) {
    return inFlight != null || resting ? Optional.empty() : rest(member);
  }

  /** The message that has not been answered, which is safe to repeat. */
  Optional<GroupCommand.Commit> inFlight() {
    return Optional.ofNullable(inFlight);
  }

  /** All that has not been sent, whatever is in flight. */
  Optional<GroupCommand.Commit> rest(MemberId member) {
    if (marks.isEmpty() && releases.isEmpty()) {
      return Optional.empty();
    }
    inFlight = new GroupCommand.Commit(group, member, ++sequence, marks, releases);
    unansweredBeats = 0;
    marks = new LinkedHashMap<>();
    releases = new LinkedHashMap<>();
    sent.addAll(unsent);
    unsent.clear();
    return Optional.of(inFlight);
  }

  void stored(Word.Stored stored) {
    if (inFlight != null && inFlight.sequence() == stored.sequence()) {
      inFlight = null;
      sent.forEach(waiter -> answer(waiter, stored.fenced()));
      sent.clear();
    }
  }

  /** Keeps the positions for another try, since a release must never pass them. */
  void refused(Fault fault) {
    if (inFlight != null) {
      inFlight.marks().forEach(marks::putIfAbsent);
      inFlight.releases().forEach(releases::putIfAbsent);
      inFlight = null;
    }
    resting = true;
    unsent.addAll(0, sent);
    sent.clear();
    if (fault.kind() == Fault.Kind.DISK_FULL) {
      failWaiters(fault);
    }
  }

  /** Gives the message that is due to be repeated: one can be dropped while the stay goes on. */
  Optional<GroupCommand.Commit> beat() {
    resting = false;
    for (var waiters : List.of(sent, unsent)) {
      waiters.removeIf(
          waiter ->
              settings.spans(waiter.beats++, settings.commitTimeout())
                  && waiter.replyTo.completeExceptionally(timedOut()));
    }
    return inFlight().filter(message -> ++unansweredBeats % BEATS_BEFORE_REPEAT == 0);
  }

  /** Gives up everything, as when the member has lost its place. */
  void clear(Fault why) {
    inFlight = null;
    resting = false;
    marks.clear();
    releases.clear();
    failWaiters(why);
  }

  Fault timedOut() {
    return new Fault(
        Fault.Kind.OUTCOME_UNKNOWN,
        "The coordinator of group '%s' has not answered within suvanto.group.commit-timeout, %d ms. The position may or may not be stored."
            .formatted(group, settings.commitTimeout().toMillis()));
  }

  /** A full disk is no refusal here: an earlier or a later try may store the same positions. */
  private void failWaiters(Fault fault) {
    var told =
        fault.kind() == Fault.Kind.DISK_FULL
            ? new Fault(
                Fault.Kind.OUTCOME_UNKNOWN,
                "Group '%s' cannot store a position now, and may store it once there is room. %s"
                    .formatted(group, fault.getMessage()),
                fault)
            : fault;
    for (var waiters : List.of(sent, unsent)) {
      waiters.forEach(waiter -> waiter.replyTo.completeExceptionally(told));
      waiters.clear();
    }
  }

  private void answer(Waiter waiter, Set<PartitionId> fenced) {
    fenced.stream().filter(waiter.partitions::contains).forEach(waiter.notHeld::add);
    if (waiter.notHeld.isEmpty()) {
      waiter.replyTo.complete(null);
    } else {
      waiter.replyTo.completeExceptionally(
          new Fault(
              Fault.Kind.FENCED,
              "Group '%s' did not store the position in %s: this member no longer holds it."
                  .formatted(group, waiter.notHeld)));
    }
  }
}
