package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.LogPosition;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/** The partitions that one member holds, and whether it is keeping its deadline on them. */
final class Holdings {
  private static final class Hold {
    final long epoch;
    boolean revoked;
    boolean released;
    int beatsSinceRevoked;
    PartitionActivity activity = PartitionActivity.IDLE;
    int beatsOfActivity;

    Hold(long epoch) {
      this.epoch = epoch;
    }
  }

  /**
   * How an assignment differs from what was held.
   *
   * @param unwanted revoked before the member ever heard of them, so that they go straight back
   */
  record Change(
      Set<PartitionId> lost,
      Map<PartitionId, Optional<LogPosition>> assigned,
      Set<PartitionId> revoked,
      Set<PartitionId> unwanted) {}

  private final Map<PartitionId, Hold> holds = new LinkedHashMap<>();

  Change follow(Map<PartitionId, Notice.Grant> grants) {
    var change =
        new Change(
            new LinkedHashSet<>(),
            new LinkedHashMap<>(),
            new LinkedHashSet<>(),
            new LinkedHashSet<>());
    for (var partition : List.copyOf(holds.keySet())) {
      var grant = grants.get(partition);
      var hold = holds.get(partition);
      if (hold != null && (grant == null || grant.epoch() != hold.epoch)) {
        holds.remove(partition);
        if (!hold.released) {
          change.lost().add(partition);
        }
      }
    }
    grants.forEach((partition, grant) -> follow(partition, grant, change));
    return change;
  }

  private void follow(PartitionId partition, Notice.Grant grant, Change change) {
    var hold = holds.get(partition);
    if (hold == null) {
      holds.put(partition, new Hold(grant.epoch()));
      if (grant.revoking()) {
        change.unwanted().add(partition);
      } else {
        change.assigned().put(partition, grant.committed());
      }
    } else if (grant.revoking() && !hold.revoked && !hold.released) {
      hold.revoked = true;
      change.revoked().add(partition);
    }
  }

  /** The assignment epoch under which the member may commit, if it may. */
  OptionalLong epochOf(PartitionId partition) {
    var hold = holds.get(partition);
    return hold == null || hold.released ? OptionalLong.empty() : OptionalLong.of(hold.epoch);
  }

  Map<PartitionId, Long> epochs() {
    var epochs = new LinkedHashMap<PartitionId, Long>();
    holds.forEach((partition, hold) -> epochs.put(partition, hold.epoch));
    return epochs;
  }

  /** The hold stays until an assignment comes without it, so an older one cannot revive it. */
  OptionalLong release(PartitionId partition) {
    var epoch = epochOf(partition);
    var hold = holds.get(partition);
    if (hold != null) {
      hold.released = true;
    }
    return epoch;
  }

  /** Forgets everything, and gives the partitions that handlers may still be working on. */
  Set<PartitionId> clear() {
    holds.values().removeIf(hold -> hold.released);
    var inUse = new LinkedHashSet<>(holds.keySet());
    holds.clear();
    return inUse;
  }

  /** Lets one heartbeat's time pass, and says why the member is hung, if it is. */
  Optional<String> beat(
      Function<PartitionId, PartitionActivity> activities,
      Duration deadline,
      GroupSettings settings) {
    for (var entry : holds.entrySet()) {
      var hold = entry.getValue();
      if (hold.released) {
        continue;
      }
      var activity = activities.apply(entry.getKey());
      hold.beatsOfActivity = activity.continues(hold.activity) ? hold.beatsOfActivity + 1 : 0;
      hold.activity = activity;
      if (activity.kind().isWork() && settings.spans(hold.beatsOfActivity, deadline)) {
        return Optional.of(
            "its handler was stuck on %s at offset %d for more than its deadline of %d ms"
                .formatted(entry.getKey(), activity.offset(), deadline.toMillis()));
      }
      if (hold.revoked && settings.spans(hold.beatsSinceRevoked++, deadline)) {
        return Optional.of(
            "it did not hand over %s within its deadline of %d ms"
                .formatted(entry.getKey(), deadline.toMillis()));
      }
    }
    return Optional.empty();
  }
}
