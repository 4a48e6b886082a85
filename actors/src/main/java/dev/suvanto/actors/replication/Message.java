package dev.suvanto.actors.replication;

import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.persistence.log.LogImage;
import dev.suvanto.persistence.log.Stamped;
import dev.suvanto.persistence.log.Trail;
import java.util.List;
import java.util.Optional;

/**
 * What replicas say to each other. A follower opens a <i>stream</i>, which is one standing pull:
 * the leader sends what it has and what it gets, as far as the follower's answers make room. A
 * stream belongs to one leader epoch and one session of the link, and costs nothing while it is
 * idle.
 */
public sealed interface Message {
  /** Names its stream by the number that the follower drew for it. */
  sealed interface OfStream extends Message {
    long stream();
  }

  /** Asks a follower that has had no reason to open its log to follow. */
  record Invite(PartitionId partition) implements Message {}

  /**
   * Opens a stream.
   *
   * @param lastEpoch of the follower's last batch
   * @param wantsImage whether the follower's log is of no use, so that it must start from a
   *     snapshot
   */
  record Follow(
      long stream,
      PartitionId partition,
      int leaderEpoch,
      NodeSession follower,
      int lastEpoch,
      long endOffset,
      boolean wantsImage)
      implements Message {}

  /** Refuses a stream, naming the leader's last epoch up to the follower's and where it ends. */
  record Diverged(long stream, int epoch, long endOffset) implements OfStream {}

  /** Begins a log that is to replace the follower's. The first {@link Records} complete it. */
  record Image(long stream, LogImage image) implements OfStream {}

  record ImagePart(long stream, Trail.Stretch stretch) implements OfStream {}

  /**
   * The next batches, if any, and how the leader's log stands.
   *
   * @param forceOffset what lies before this is to be forced at once, whatever the topic asks
   */
  record Records(
      long stream, List<Stamped> batches, long highWatermark, long startOffset, long forceOffset)
      implements OfStream {}

  /**
   * The follower's answer.
   *
   * @param handled how many of the stream's messages it is done with
   * @param reach empty until its log is known to be a prefix of the leader's
   */
  record Progress(long stream, long handled, Optional<Reach> reach) implements OfStream {}

  /** Either side refuses or gives up a stream. */
  record End(long stream) implements OfStream {}
}
