package dev.suvanto.streams.task;

import dev.suvanto.Position;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.Membership;
import dev.suvanto.actors.group.PartitionActivity;
import dev.suvanto.actors.group.PartitionActivity.Kind;
import dev.suvanto.actors.stage.Clock;
import java.util.List;
import java.util.Optional;

/** Tells the group what a task is doing. Whatever holds the task up shows on all its inputs. */
final class Reports {
  private final Membership membership;
  private final List<PartitionId> inputs;
  private final Clock clock;
  private PartitionId busy;
  private PartitionActivity standing = PartitionActivity.IDLE;

  Reports(Membership membership, List<PartitionId> inputs, Clock clock) {
    this.membership = membership;
    this.inputs = inputs;
    this.clock = clock;
    busy = inputs.get(0);
  }

  /** A turn begins, to which the deadline applies. */
  void working(PartitionId input, long offset) {
    busy = input;
    membership.report(input, new PartitionActivity(Kind.HANDLER, offset, clock.nowMs()));
  }

  void idle() {
    if (standing.kind() == Kind.IDLE) {
      membership.report(busy, standing);
    } else {
      standing = PartitionActivity.IDLE;
      inputs.forEach(input -> membership.report(input, standing));
    }
  }

  /** The trouble is empty unless it is starting over after a failure. */
  void restoring(String trouble) {
    long sinceMs = standing.kind() == Kind.RESTORING ? standing.sinceMs() : clock.nowMs();
    stand(Kind.RESTORING, Optional.empty(), sinceMs, trouble);
  }

  void backingOff(Position at, long sinceMs, String why) {
    stand(Kind.BACK_OFF, Optional.of(at), sinceMs, why);
  }

  void stopped(Position at, String why) {
    stand(Kind.STOPPED, Optional.of(at), clock.nowMs(), why);
  }

  private void stand(Kind kind, Optional<Position> at, long sinceMs, String trouble) {
    standing = new PartitionActivity(kind, PartitionActivity.NO_OFFSET, sinceMs, trouble);
    for (var input : inputs) {
      membership.report(
          input,
          at.filter(position -> position.topic().equals(input.topic()))
              .map(position -> new PartitionActivity(kind, position.offset(), sinceMs, trouble))
              .orElse(standing));
    }
  }
}
