package dev.suvanto.mirror.copy;

import dev.suvanto.actors.catalog.PartitionId;
import java.util.List;
import org.apache.kafka.common.TopicPartition;

/** One partition that is being copied. */
final class Lane {
  final TopicPartition source;
  final PartitionId copy;

  /** Whether the source is a Suvanto cluster, which can be asked for shapes. */
  final boolean hasShapes;

  /** As committed, except during a transaction. A run ends with the first that fails. */
  Progress progress;

  /** Where the source's committed records were last known to end. */
  long sourceEnd;

  /** Where the source's groups stand, and so where the map should stay exact. */
  List<Long> groupOffsets = List.of();

  Lane(TopicPartition source, PartitionId copy, boolean hasShapes, Progress progress) {
    this.source = source;
    this.copy = copy;
    this.hasShapes = hasShapes;
    this.progress = progress;
  }

  long position() {
    return progress.next().offset();
  }

  long lag() {
    return Math.max(0, sourceEnd - position());
  }
}
