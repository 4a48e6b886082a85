package dev.suvanto.engine.admin;

import dev.suvanto.actors.group.GroupStatus;
import dev.suvanto.actors.group.GroupStatus.Owner;
import dev.suvanto.actors.group.GroupStatus.Progress;
import dev.suvanto.actors.group.PartitionActivity;
import dev.suvanto.admin.GroupDescription.State;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Puts into words what the owners of a group's partitions say that they are doing. */
final class OwnerWaits {
  /** For each member, the partition on whose work it has been the longest. */
  private final Map<String, Progress> busiest = new HashMap<>();

  OwnerWaits(GroupStatus group) {
    for (var row : group.partitions()) {
      row.owner()
          .filter(owner -> owner.activity().kind().isWork())
          .ifPresent(
              owner ->
                  busiest.merge(
                      owner.memberId(),
                      row,
                      (one, other) ->
                          activityIn(one).sinceMs() <= activityIn(other).sinceMs() ? one : other));
    }
  }

  /** None for an owner that is idle. */
  Optional<Wait> of(Owner owner) {
    var doing = owner.activity();
    if (doing.kind() != PartitionActivity.Kind.STOPPED && !doing.trouble().isEmpty()) {
      return Optional.of(retrying(doing).at(doing.offset()).since(doing.sinceMs()));
    }
    String who = "member '" + owner.memberName() + "'";
    var wait =
        switch (doing.kind()) {
          case IDLE -> null;
          case HANDLER ->
              passing(
                  State.HANDLING,
                  "A handler of %s is on the record or batch at offset %d. If it stays there, a thread dump of that member shows where it blocks.",
                  who,
                  doing);
          case STREAM ->
              passing(
                  State.HANDLING,
                  "The stream of %s has not finished offset %d. Every entry must reach the committing sink or have its receipt finished, also one that is filtered out.",
                  who,
                  doing);
          case DESTINATION ->
              passing(
                  State.HANDLING,
                  "The destination of %s is storing the records from offset %d. If that lasts, look there for locks and load.",
                  who,
                  doing);
          case TRANSACTION ->
              passing(
                  State.HANDLING,
                  "The transaction in which %s commits its output from offset %d is under way. If that lasts, check the topics that it writes to.",
                  who,
                  doing);
          case ACTOR ->
              passing(
                  State.UNACKNOWLEDGED,
                  "The actor of %s has not acknowledged the batch at offset %d. It must call ack() or fail() on each delivery to get the next.",
                  who,
                  doing);
          case NO_DEMAND ->
              passing(
                  State.NO_DEMAND,
                  "The stream of %s is not asking for offset %d. Find the stage downstream that is holding it back.",
                  who,
                  doing);
          case QUEUED -> queued(owner, who);
          case BACK_OFF -> retrying(doing);
          case RESTORING ->
              Wait.passing(
                  State.RESTORING,
                  "The task on %s is rebuilding its state, and reads on when that is done. Standbys shorten this."
                      .formatted(who));
          case PAUSED ->
              Wait.passing(
                  State.PAUSED,
                  "It was paused by %s. The application must call resume().".formatted(who));
          case STOPPED -> Wait.lasting(State.STOPPED, doing.trouble());
          case SILENT ->
              Wait.lasting(
                  State.SILENT_MEMBER,
                  "No heartbeat is coming from %s. Check its process and its network; the partition moves when its session times out."
                      .formatted(who));
        };
    return Optional.ofNullable(wait).map(it -> it.at(doing.offset()).since(doing.sinceMs()));
  }

  private static Wait passing(State state, String form, String who, PartitionActivity doing) {
    return Wait.passing(state, form.formatted(who, Math.max(0, doing.offset())));
  }

  private static Wait retrying(PartitionActivity doing) {
    var why = doing.trouble();
    return Wait.passing(
        State.RETRYING,
        why + (why.endsWith(".") ? "" : ".") + " It is being tried again; fix that cause.");
  }

  private Wait queued(Owner owner, String who) {
    var ahead = busiest.get(owner.memberId());
    return Wait.passing(
        State.READING,
        ahead == null
            ? "Its records are waiting for their turn on %s.".formatted(who)
            : "Its records are waiting for %s, which is busy with %s at offset %d. Look at that partition, or add members or parallelism."
                .formatted(who, ahead.partition(), Math.max(0, activityIn(ahead).offset())));
  }

  private static PartitionActivity activityIn(Progress row) {
    return row.owner().orElseThrow().activity();
  }
}
