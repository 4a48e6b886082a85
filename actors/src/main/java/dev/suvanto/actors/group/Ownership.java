package dev.suvanto.actors.group;

import static java.util.Objects.requireNonNull;

import dev.suvanto.actors.catalog.PartitionId;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Which member holds each of a group's partitions. No partition ever has two. */
final class Ownership {
  /**
   * One member's hold on one partition.
   *
   * @param epoch of the grant, which fences commits from any earlier hold
   * @param sequence of the latest commit in this hold
   */
  record Tenure(MemberId member, long epoch, boolean revoking, long sequence) {}

  private final Map<PartitionId, Tenure> tenures = new LinkedHashMap<>();
  private final Map<MemberId, Set<PartitionId>> byMember = new HashMap<>();
  private long epoch;

  Ownership(long epoch) {
    this.epoch = epoch;
  }

  void grant(MemberId member, long grantEpoch, List<PartitionId> partitions) {
    epoch = Math.max(epoch, grantEpoch);
    for (var partition : partitions) {
      if (tenures.putIfAbsent(partition, new Tenure(member, grantEpoch, false, 0)) != null) {
        throw new IllegalStateException(partition + " was granted while it had an owner");
      }
    }
    byMember.computeIfAbsent(member, first -> new LinkedHashSet<>()).addAll(partitions);
  }

  void revoke(PartitionId partition) {
    tenures.computeIfPresent(
        partition, (id, held) -> new Tenure(held.member(), held.epoch(), true, held.sequence()));
  }

  void committed(PartitionId partition, long sequence) {
    tenures.computeIfPresent(
        partition,
        (id, held) -> new Tenure(held.member(), held.epoch(), held.revoking(), sequence));
  }

  void release(PartitionId partition) {
    var held = tenures.remove(partition);
    if (held != null) {
      requireNonNull(byMember.get(held.member())).remove(partition);
    }
  }

  void releaseAll(MemberId member) {
    heldBy(member).forEach(tenures::remove);
    byMember.remove(member);
  }

  /** The hold, if this member has the partition by the grant of exactly this epoch. */
  Optional<Tenure> tenure(PartitionId partition, MemberId member, long grantEpoch) {
    return Optional.ofNullable(tenures.get(partition))
        .filter(held -> held.epoch() == grantEpoch && held.member().equals(member));
  }

  Set<PartitionId> heldBy(MemberId member) {
    return byMember.getOrDefault(member, Set.of());
  }

  Map<PartitionId, Tenure> tenures() {
    return Collections.unmodifiableMap(tenures);
  }

  long epoch() {
    return epoch;
  }
}
