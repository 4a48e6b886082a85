package dev.suvanto.mirror.copy;

import dev.suvanto.RefusedException;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.Claim;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.mirror.copy.Progress.Carried;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries groups' positions over. A position here is the mirror's to move only while it is absent,
 * or is the one that the mirror last set. Such a position follows the source's, backwards too.
 */
final class GroupPositions {
  private static final Logger LOG = LoggerFactory.getLogger(GroupPositions.class);

  private final Order order;
  private final Source source;
  private final Target target;
  private final Ledger ledger;
  private final Lanes lanes;

  GroupPositions(Order order, Source source, Target target, Ledger ledger, Lanes lanes) {
    this.order = order;
    this.source = source;
    this.target = target;
    this.ledger = ledger;
    this.lanes = lanes;
  }

  void carry() {
    if (order.groups().isEmpty() || lanes.all().isEmpty()) {
      return;
    }
    var groups = readSource();
    var copied = new HashMap<TopicPartition, Lane>();
    for (var lane : lanes.all()) {
      copied.put(lane.source, lane);
      lane.groupOffsets = new ArrayList<>();
    }
    groups.forEach(
        (group, offsets) -> {
          var wanted = new LinkedHashMap<PartitionId, Carried>();
          offsets.forEach(
              (partition, committed) -> {
                var lane = copied.get(partition);
                if (lane != null && committed != null) {
                  lane.groupOffsets.add(committed.offset());
                  wanted.put(lane.copy, translate(group, lane, committed.offset()));
                }
              });
          if (!wanted.isEmpty()) {
            move(group, wanted);
          }
        });
  }

  private Map<String, Map<TopicPartition, OffsetAndMetadata>> readSource() {
    var asked = new HashMap<String, ListConsumerGroupOffsetsSpec>();
    source.await(source.admin.listGroups().all()).stream()
        .map(GroupListing::groupId)
        .filter(order.chosenGroups()::includes)
        .forEach(group -> asked.put(group, new ListConsumerGroupOffsetsSpec()));
    var groups = new TreeMap<String, Map<TopicPartition, OffsetAndMetadata>>();
    if (!asked.isEmpty()) {
      var answers = source.admin.listConsumerGroupOffsets(asked);
      for (var group : asked.keySet()) {
        source
            .unless(GroupIdNotFoundException.class, answers.partitionsToOffsetAndMetadata(group))
            .ifPresent(offsets -> groups.put(group, offsets));
      }
    }
    return groups;
  }

  /** A group that is ahead of the copy stands at the copy's end, and moves on with it. */
  private Carried translate(String group, Lane lane, long committed) {
    long offset = Math.min(committed, lane.position());
    long translated = lane.progress.offsets().translate(offset);
    var last = ledger.carried(lane.copy, group).orElse(null);
    // The map grows coarser with time, which is no reason to go back.
    return last == null || offset < last.source() || translated > last.target()
        ? new Carried(offset, translated)
        : last;
  }

  private void move(String group, Map<PartitionId, Carried> wanted) {
    try {
      var here = target.await(target.engine().node().groups().positions(group));
      var positions = new LinkedHashMap<PartitionId, LogPosition>();
      wanted.forEach(
          (partition, carried) -> {
            var now = here.committed().get(partition);
            boolean due =
                now == null
                    || ledger
                        .carried(partition, group)
                        .filter(last -> last.target() == now.position().offset())
                        .filter(last -> last.target() != carried.target())
                        .isPresent();
            if (due && !here.undecided().contains(partition)) {
              positions.put(partition, LogPosition.at(carried.target()));
            }
          });
      wanted.keySet().retainAll(positions.keySet());
      if (!positions.isEmpty()) {
        ledger.commit(
            change -> {
              change.transaction.stage(Claim.none(group), positions);
              wanted.forEach((partition, carried) -> change.put(partition, group, carried));
            });
      }
    } catch (RefusedException e) {
      switch (e.reason()) {
        case CONFLICT -> LOG.debug("Group '{}' has members here, and is not moved", group);
        case INVALID ->
            LOG.warn("Mirror '{}' leaves out a group: {}", order.name(), e.getMessage());
        default -> throw e;
      }
    }
  }
}
