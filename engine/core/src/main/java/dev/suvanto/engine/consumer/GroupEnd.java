package dev.suvanto.engine.consumer;

import dev.suvanto.CommitMode;
import dev.suvanto.TopicPartition;
import dev.suvanto.actors.catalog.NodeInfo;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.GroupStatus;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Tells a member that stops at the end, and has read all that it holds, whether it may leave. It
 * may not while the group has unread records elsewhere: their owner may be dead, or about to hand
 * them over, and leaving then would report an end that nobody has reached.
 */
final class GroupEnd {
  private static final Duration ASK_AGAIN = Duration.ofSeconds(1);

  private final Session<?, ?> session;
  private final String group;
  private final Map<PartitionId, Long> endOffsets = new HashMap<>();
  private boolean asking;
  private boolean othersDone;

  GroupEnd(Session<?, ?> session, String group) {
    this.session = session;
    this.group = group;
  }

  boolean reached() {
    var node = session.consumers.engine().node();
    int partitions =
        session.plan.topics.stream()
            .flatMap(topic -> node.catalog().state().topic(topic.spec().name()).stream())
            .mapToInt(topic -> topic.partitions().size())
            .sum();
    int held = session.holdings.snapshot().partitions().size();
    // Commits by hand need never reach the end, so they say nothing of the other members.
    if (othersDone || held >= (session.plan.commitMode == CommitMode.BY_HAND ? 1 : partitions)) {
      return true;
    }
    if (!asking) {
      asking = true;
      session.turns.after(node.groups().describe(group), this::onDescribed, session::drain);
    }
    return false;
  }

  private boolean hasRunningLeader(PartitionId id) {
    var state = session.consumers.engine().node().catalog().state();
    return state
        .partition(id)
        .flatMap(info -> state.node(info.leader()))
        .filter(NodeInfo::up)
        .isPresent();
  }

  private void onDescribed(GroupStatus description) {
    othersDone = true;
    for (var progress : description.partitions()) {
      var id = progress.partition();
      if (session.plan.topic(id.topic()).isEmpty()) {
        continue;
      }
      if (progress.endOffset().isEmpty()) {
        // A damaged log is its owner's to report. One that is out of reach may hold more.
        othersDone &= hasRunningLeader(id);
        continue;
      }
      long endOffset = endOffsets.computeIfAbsent(id, first -> progress.endOffset().getAsLong());
      othersDone &=
          session.holdings.held(new TopicPartition(id.topic(), id.index())) != null
              || progress.lag().orElse(1) == 0
              || progress.committed().filter(at -> at.offset() >= endOffset).isPresent();
    }
    if (!othersDone) {
      session.clock.schedule(ASK_AGAIN, () -> session.whileRunning(() -> asking = false));
    }
  }
}
