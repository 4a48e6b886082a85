package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a member held at one moment, each partition with the epoch of its grant. */
record Tenures(String group, Optional<MemberId> member, Map<PartitionId, Long> epochs)
    implements Claim {
  /** The part that is about these partitions. */
  Tenures of(Set<PartitionId> partitions) {
    var some = new LinkedHashMap<PartitionId, Long>();
    for (var partition : partitions) {
      var epoch = epochs.get(partition);
      if (epoch != null) {
        some.put(partition, epoch);
      }
    }
    return new Tenures(group, member, some);
  }
}
