package dev.suvanto.actors.replication;

import dev.suvanto.persistence.log.Log;
import java.util.Optional;

/**
 * Finds where two logs part, by their leader epochs. One leader never writes two batches at one
 * offset, so logs that share an epoch and an offset share all before it.
 */
public final class Divergence {
  private Divergence() {}

  /** The leader's objection, unless the follower's log is a prefix of its own. */
  public static Optional<Message.Diverged> find(Log leader, Message.Follow follow) {
    int epoch = leader.lastEpochUpTo(follow.lastEpoch());
    long endOffset = leader.endOffsetOfEpoch(epoch);
    return epoch == follow.lastEpoch() && follow.endOffset() <= endOffset
        ? Optional.empty()
        : Optional.of(new Message.Diverged(follow.stream(), epoch, endOffset));
  }

  /** Where the follower cuts its log. It may lack the epoch named, so it then asks again. */
  public static long cut(Log follower, Message.Diverged objection) {
    return Math.min(objection.endOffset(), follower.endOffsetOfEpoch(objection.epoch()));
  }
}
