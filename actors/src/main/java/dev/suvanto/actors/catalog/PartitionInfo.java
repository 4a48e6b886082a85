package dev.suvanto.actors.catalog;

import java.util.List;
import java.util.stream.Stream;

/**
 * Where one partition lives, by node id.
 *
 * @param leader or {@link #NO_LEADER}
 * @param leaderEpoch starts at 0, and rises whenever a leader is named, even the same one again. It
 *     stays as it is while there is none
 * @param partitionEpoch rises with every change to this record
 * @param minInSync with fewer in sync, writes are refused and the high watermark must stand still
 * @param replicas every node that keeps the log, the preferred leader first
 * @param inSync hold all below the high watermark
 * @param electable hold it too, having left a set that was then too small for it to move
 * @param uncertain held it, but then stopped uncleanly under {@code memory} durability
 * @param removing the replicas that go once all the others are in sync
 * @param logs what the replicas have reported, while {@link #comparingLogs}
 * @param awaitsForce set when forces become all that its promises rest on, until its leader has
 *     seen the earlier records forced. Meanwhile it is as little trusted as under {@code memory}
 */
public record PartitionInfo(
    int leader,
    int leaderEpoch,
    int partitionEpoch,
    int minInSync,
    List<Integer> replicas,
    List<Integer> inSync,
    List<Integer> electable,
    List<Integer> uncertain,
    List<Integer> removing,
    List<LogSummary> logs,
    boolean awaitsForce) {

  public static final int NO_LEADER = -1;

  public PartitionInfo {
    replicas = List.copyOf(replicas);
    inSync = List.copyOf(inSync);
    electable = List.copyOf(electable);
    uncertain = List.copyOf(uncertain);
    removing = List.copyOf(removing);
    logs = List.copyOf(logs);
  }

  public boolean hasLeader() {
    return leader != NO_LEADER;
  }

  /** Whether no replica is known to be whole, so that the best log of all must be found. */
  public boolean comparingLogs() {
    return inSync.isEmpty() && electable.isEmpty();
  }

  /** Whether the election waits for this node to call {@link Catalog#reportLog}. */
  public boolean awaitsLogOf(int node) {
    return comparingLogs()
        && replicas.contains(node)
        && logs.stream().noneMatch(log -> log.node() == node);
  }

  /** Whether this node is the last that is known to hold the records, or to have held them. */
  public boolean isHeldOnlyBy(int node) {
    return inSync.size() + electable.size() + uncertain.size() == 1
        && (inSync.contains(node) || electable.contains(node) || uncertain.contains(node));
  }

  /** Whether this node counts, and no other is sure to have every acknowledged record. */
  boolean dependsOn(int node) {
    var whole = Stream.concat(inSync.stream(), electable.stream()).toList();
    return whole.isEmpty() ? uncertain.contains(node) : whole.equals(List.of(node));
  }

  int preferred() {
    return replicas.get(0);
  }

  List<Integer> staying() {
    return removing.isEmpty()
        ? replicas
        : replicas.stream().filter(node -> !removing.contains(node)).toList();
  }
}
