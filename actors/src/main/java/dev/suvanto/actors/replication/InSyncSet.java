package dev.suvanto.actors.replication;

import dev.suvanto.actors.catalog.InSyncChange;
import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.PartitionInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What a leader knows of its followers, and what follows from it: how far the high watermark may
 * go, and who should be in sync. Knows nothing of actors, disks or clocks.
 *
 * <p>Any replica that the catalog may call in sync must hold all below the watermark. So a follower
 * counts from before its addition is proposed, and until its removal is seen in the catalog.
 *
 * <p>Under steady writes no follower is ever at the leader's end, so each is timed against a
 * <i>target</i>: the leader's end when it met its last one. One that takes too long over a target
 * is slow. One that is out of sync but meets a target quickly is near, and the watermark waits for
 * it: otherwise the slowest follower would never get in.
 */
public final class InSyncSet {
  /**
   * How long a follower whose link is down may be behind, which lets a link that was reset mend.
   */
  static final long UNREACHABLE_LAG_MS = 1_000;

  static final long NEAR_MS = 250;
  private static final long NEVER = Long.MAX_VALUE;

  private final NodeSession self;
  private final long epochStartOffset;
  private final long maxLagMs;
  private final List<Follower> followers = new ArrayList<>();
  private PartitionInfo info;
  private boolean diskDurability;

  /** What lies before this counts as stored only once it is on disk. */
  private long forceOffset;

  private static final class Follower {
    final int node;
    long incarnation;
    @Nullable Reach reach;
    boolean streaming;
    boolean down;
    boolean inSync;

    /** Its addition has been proposed, and may yet take effect. */
    boolean joining;

    boolean near;
    long targetOffset;
    long targetSinceMs = NEVER;

    Follower(int node) {
      this.node = node;
    }

    boolean counts() {
      return inSync || joining || near;
    }
  }

  /** {@code epochStartOffset} is where the log ended when this leader took over. */
  public InSyncSet(
      NodeSession self,
      PartitionInfo info,
      boolean diskDurability,
      long epochStartOffset,
      long maxLagMs) {
    this.self = self;
    this.info = info;
    this.epochStartOffset = epochStartOffset;
    this.maxLagMs = maxLagMs;
    assign(info, diskDurability);
  }

  /** Takes over the catalog's word, which must be of this leader epoch. */
  public void assign(PartitionInfo next, boolean disk) {
    boolean changed = next.partitionEpoch() != info.partitionEpoch();
    info = next;
    diskDurability = disk;
    followers.removeIf(follower -> !next.replicas().contains(follower.node));
    for (int node : next.replicas()) {
      if (node != self.nodeId() && followers.stream().noneMatch(known -> known.node == node)) {
        followers.add(new Follower(node));
      }
    }
    for (var follower : followers) {
      follower.inSync = next.inSync().contains(follower.node);
      follower.joining &= !changed;
      follower.near &= !changed;
    }
  }

  /** A follower has opened a stream. Whatever it held before, it has to say so again. */
  public void opened(NodeSession session) {
    var follower = follower(session.nodeId());
    follower.incarnation = session.incarnation();
    follower.reach = null;
    follower.streaming = true;
  }

  public void ended(int node) {
    var follower = follower(node);
    follower.streaming = false;
    follower.near = false;
  }

  public void reached(int node, Reach reach) {
    follower(node).reach = reach;
  }

  public void linkIsDown(int node, boolean down) {
    follower(node).down = down;
  }

  /** Times the followers. Call it whenever the leader's end or a follower's has moved. */
  public void pace(long leaderEndOffset, long nowMs) {
    for (var follower : followers) {
      long offset = storedBy(follower);
      if (follower.targetSinceMs != NEVER) {
        boolean quick = nowMs - follower.targetSinceMs < NEAR_MS;
        if (offset < follower.targetOffset) {
          follower.near &= quick;
          continue;
        }
        follower.near = quick && !follower.inSync && isCurrent(follower);
      }
      follower.targetOffset = leaderEndOffset;
      follower.targetSinceMs = offset < leaderEndOffset ? nowMs : NEVER;
    }
  }

  /** How far the watermark may go if the leader has stored this much. It never goes back. */
  public long watermark(long leaderOffset, long highWatermark) {
    if (info.inSync().size() < info.minInSync()) {
      return highWatermark;
    }
    long least = leaderOffset;
    for (var follower : followers) {
      if (follower.counts()) {
        least = Math.min(least, storedBy(follower));
      }
    }
    return Math.max(least, highWatermark);
  }

  /** From now on a follower has stored what lies before this offset only once that is on disk. */
  public void forceBefore(long offset) {
    forceOffset = Math.max(forceOffset, offset);
  }

  /** Whether every follower that counts has on its disk what lies before this offset. */
  public boolean allHaveForced(long offset) {
    return info.inSync().size() >= info.minInSync()
        && followers.stream()
            .filter(Follower::counts)
            .allMatch(
                follower ->
                    (follower.reach == null ? 0 : follower.reach.durableOffset()) >= offset);
  }

  /** Whether every follower that counts has deleted what lies before this offset. */
  public boolean allStartAt(long offset) {
    return followers.stream()
        .filter(Follower::counts)
        .allMatch(
            follower -> (follower.reach == null ? 0 : follower.reach.startOffset()) >= offset);
  }

  /** The in-sync replicas that are not known to be out of reach, the leader among them. */
  public int reachable() {
    int count = 1;
    for (var follower : followers) {
      count += follower.inSync && !follower.down ? 1 : 0;
    }
    return count;
  }

  /** Whether nothing waits for this follower, so that it can be fed slowly. */
  public boolean canWait(int node) {
    return !follower(node).counts() && info.inSync().size() >= info.minInSync();
  }

  /**
   * When time alone may next change something. Nothing is due while nobody that counts is behind.
   */
  public OptionalLong dueMs(long nowMs) {
    long dueMs = NEVER;
    for (var follower : followers) {
      if (follower.counts() && slowAtMs(follower) > nowMs) {
        dueMs = Math.min(dueMs, slowAtMs(follower));
      }
    }
    return dueMs == NEVER ? OptionalLong.empty() : OptionalLong.of(dueMs);
  }

  /** Whether the set should change, or an earlier proposal has to be settled. */
  public boolean wantsChange(long highWatermark, long nowMs) {
    for (var follower : followers) {
      if (follower.joining || belongs(follower, highWatermark, nowMs) != follower.inSync) {
        return true;
      }
    }
    return false;
  }

  /** The set as it should be. Its newcomers count from now on. */
  public InSyncChange propose(PartitionId partition, long highWatermark, long nowMs) {
    var members = new ArrayList<>(List.of(self));
    for (var follower : followers) {
      if (belongs(follower, highWatermark, nowMs)) {
        members.add(new NodeSession(follower.node, follower.incarnation));
        follower.joining = !follower.inSync;
      }
    }
    return new InSyncChange(
        partition.topicId(), partition.index(), info.leaderEpoch(), info.partitionEpoch(), members);
  }

  /** Ends the partition's wait for a force, and leaves the set as it is. */
  public InSyncChange confirmForce(PartitionId partition) {
    return new InSyncChange(
        partition.topicId(),
        partition.index(),
        info.leaderEpoch(),
        info.partitionEpoch(),
        List.of());
  }

  /** No proposal can take effect any more, and the result has been {@link #assign}ed. */
  public void settled() {
    followers.forEach(follower -> follower.joining = false);
  }

  private boolean belongs(Follower follower, long highWatermark, long nowMs) {
    if (follower.inSync) {
      boolean hasLost = follower.reach != null && follower.reach.appendedOffset() < highWatermark;
      return !hasLost && nowMs < slowAtMs(follower);
    }
    return isCurrent(follower)
        && storedBy(follower) >= Math.max(highWatermark, epochStartOffset)
        && nowMs < slowAtMs(follower);
  }

  private boolean isCurrent(Follower follower) {
    return follower.streaming
        && follower.reach != null
        && follower.reach.partitionEpoch() == info.partitionEpoch();
  }

  private long slowAtMs(Follower follower) {
    if (follower.targetSinceMs == NEVER) {
      return NEVER;
    }
    long lagMs = follower.near ? NEAR_MS : follower.down ? UNREACHABLE_LAG_MS : maxLagMs;
    return follower.targetSinceMs + Math.min(lagMs, maxLagMs);
  }

  private long storedBy(Follower follower) {
    var reach = follower.reach;
    if (reach == null) {
      return 0;
    }
    return diskDurability || reach.durableOffset() < forceOffset
        ? reach.durableOffset()
        : reach.appendedOffset();
  }

  private Follower follower(int node) {
    for (var follower : followers) {
      if (follower.node == node) {
        return follower;
      }
    }
    throw new IllegalArgumentException("Node " + node + " is no follower in " + info);
  }
}
