package dev.suvanto.actors.catalog;

import static dev.suvanto.actors.catalog.PartitionInfo.NO_LEADER;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One partition while a change is applied to it: who holds its records, and who therefore leads.
 *
 * <p>The high watermark moves only while at least the minimum are in sync, and only over what all
 * of them have. So the in-sync replicas hold every acknowledged record, and so does one that left a
 * set which was then too small: it stays <i>electable</i> until the set is large enough again. A
 * holder that may have lost unforced bytes becomes <i>uncertain</i> instead. When only uncertain
 * ones are left, every replica reports its log and the best leads. Nothing else is ever elected.
 */
final class Succession {
  private final PartitionInfo before;
  private final TopicSettings settings;

  /** Whether a replica that has lost its unforced bytes still has all that was promised. */
  private final boolean forcesSuffice;

  private final Map<Integer, NodeInfo> nodes;
  private final List<Integer> replicas;
  private final List<Integer> inSync;
  private final List<Integer> electable;
  private final List<Integer> uncertain;
  private final List<Integer> removing;
  private final List<LogSummary> logs;
  private int leader;
  private boolean named;
  private boolean fenced;
  private int minInSync;
  private boolean awaitsForce;

  Succession(
      PartitionInfo before,
      TopicSettings settings,
      boolean forcesSuffice,
      Map<Integer, NodeInfo> nodes) {
    this.forcesSuffice = forcesSuffice && !before.awaitsForce();
    this.before = before;
    this.settings = settings;
    this.nodes = nodes;
    replicas = new ArrayList<>(before.replicas());
    inSync = new ArrayList<>(before.inSync());
    electable = new ArrayList<>(before.electable());
    uncertain = new ArrayList<>(before.uncertain());
    removing = new ArrayList<>(before.removing());
    logs = new ArrayList<>(before.logs());
    leader = before.leader();
    minInSync = before.minInSync();
    awaitsForce = before.awaitsForce();
  }

  /** A new partition. Its log is empty, so every replica holds it. */
  static PartitionInfo first(
      List<Integer> replicas,
      int leaderEpoch,
      TopicSettings settings,
      Map<Integer, NodeInfo> nodes) {
    int minInSync = settings.minInSync(replicas.size());
    List<Integer> up = replicas.stream().filter(node -> isUp(nodes.get(node))).toList();
    List<Integer> waiting =
        up.size() < minInSync
            ? replicas.stream().filter(node -> !up.contains(node)).toList()
            : List.of();
    int leader = up.isEmpty() ? NO_LEADER : up.get(0);
    return new PartitionInfo(
        leader,
        leaderEpoch,
        0,
        minInSync,
        replicas,
        up,
        waiting,
        List.of(),
        List.of(),
        List.of(),
        false);
  }

  PartitionInfo before() {
    return before;
  }

  void leaveInSync(Integer node) {
    if (inSync.remove(node)) {
      electable.add(node);
    }
    if (leader == node) {
      leader = NO_LEADER;
    }
  }

  /** The node has opened its log anew. */
  void reopened(Integer node, boolean clean) {
    leaveInSync(node);
    logs.removeIf(log -> log.node() == node);
    if (!clean && !forcesSuffice && replicas.size() > 1 && electable.remove(node)) {
      uncertain.add(node);
    }
  }

  /** The node is about to stop. It stays only where writes could not go on without it. */
  void stopping(Integer node) {
    if (inSync.size() > minInSync && firstUp(inSync) != null) {
      leaveInSync(node);
    }
  }

  /** The node's copy counts for nothing any more. */
  void lost(Integer node) {
    reopened(node, true);
    electable.remove(node);
    uncertain.remove(node);
  }

  /** Hands a lost replica's place to an empty one. */
  void replace(Integer gone, Integer successor) {
    lost(gone);
    replicas.set(replicas.indexOf(gone), successor);
    removing.replaceAll(node -> node.equals(gone) ? successor : node);
  }

  /** There must be another replica. */
  void remove(Integer node) {
    lost(node);
    replicas.remove(node);
    removing.remove(node);
    if (removing.size() == replicas.size()) {
      removing.clear();
    }
  }

  void setInSync(List<Integer> next) {
    List.copyOf(inSync).stream().filter(node -> !next.contains(node)).forEach(this::leaveInSync);
    next.forEach(this::joinInSync);
    fence();
  }

  /** Raises the partition epoch whatever else happens, so that no request in flight can hold. */
  void fence() {
    fenced = true;
  }

  void awaitForce(boolean awaits) {
    awaitsForce = awaits;
    fence();
  }

  void report(LogSummary log) {
    if (before.awaitsLogOf(log.node())) {
      logs.add(log);
    }
  }

  /** Makes for these replicas, in this order of preference. The others go when that is safe. */
  void aimAt(List<Integer> target) {
    removing.clear();
    replicas.stream().filter(node -> !target.contains(node)).forEach(removing::add);
    replicas.clear();
    replicas.addAll(target);
    replicas.addAll(removing);
  }

  void lead(Integer node) {
    joinInSync(node);
    leader = node;
    named = true;
  }

  /** Draws the consequences, and gives the very same object if nothing has changed. */
  PartitionInfo settle() {
    adjustMinimum();
    forgetStaleHolders();
    finishMove();
    elect();
    forgetStaleHolders();
    if (!inSync.isEmpty() || !electable.isEmpty()) {
      logs.clear();
    }
    return !fenced && at(before.partitionEpoch()).equals(before)
        ? before
        : at(before.partitionEpoch() + 1);
  }

  /** Unless it was stated, the minimum rises only as new replicas catch up. */
  private void adjustMinimum() {
    int wanted = settings.minInSync(replicas.size() - removing.size());
    minInSync =
        settings.statedMinInSync().isPresent()
            ? wanted
            : Math.min(wanted, Math.max(minInSync, inSync.size()));
  }

  private void forgetStaleHolders() {
    if (inSync.size() >= minInSync) {
      electable.clear();
      uncertain.clear();
    }
  }

  /** A replica that is not in sync, and so holds nothing that counts, need not wait to go. */
  private void finishMove() {
    var staying = replicas.stream().filter(node -> !removing.contains(node)).toList();
    boolean arrived = inSync.containsAll(staying) && firstUp(staying) != null;
    for (var node : List.copyOf(removing)) {
      if (arrived || (inSync.size() >= minInSync && !inSync.contains(node))) {
        remove(node);
      }
    }
  }

  private void elect() {
    if (isUp(nodes.get(leader))) {
      return;
    }
    Integer next = firstUp(inSync);
    if (next == null && leader != NO_LEADER) {
      return;
    }
    if (next == null) {
      next = inSync.isEmpty() ? firstUp(electable) : inSync.get(0);
    }
    if (next == null && inSync.isEmpty() && electable.isEmpty()) {
      next = bestLog();
    }
    if (next != null) {
      lead(next);
    }
  }

  /**
   * The best log among the former holders, unless another replica has all of it and more. A later
   * epoch alone is not enough for that: it may be a deposed leader's, written over acknowledged
   * records that it never had.
   */
  private @Nullable Integer bestLog() {
    if (replicas.size() > 1 && logs.size() < replicas.size()) {
      return null;
    }
    LogSummary best = null;
    for (var log : logs) {
      boolean held = uncertain.isEmpty() || uncertain.contains(log.node());
      if (held && (best == null || log.isAheadOf(best))) {
        best = log;
      }
    }
    if (best == null) {
      return firstUp(replicas);
    }
    for (var log : logs) {
      if (log.isAheadOf(best) && log.contains(best)) {
        best = log;
      }
    }
    return isUp(nodes.get(best.node())) ? best.node() : null;
  }

  private void joinInSync(Integer node) {
    electable.remove(node);
    uncertain.remove(node);
    if (!inSync.contains(node)) {
      inSync.add(node);
    }
  }

  private @Nullable Integer firstUp(List<Integer> candidates) {
    for (var node : replicas) {
      if (candidates.contains(node) && isUp(nodes.get(node))) {
        return node;
      }
    }
    return null;
  }

  private static boolean isUp(@Nullable NodeInfo node) {
    return node != null && node.up();
  }

  private PartitionInfo at(int partitionEpoch) {
    return new PartitionInfo(
        leader,
        before.leaderEpoch() + (named ? 1 : 0),
        partitionEpoch,
        minInSync,
        replicas,
        replicas.stream().filter(inSync::contains).toList(),
        electable,
        uncertain,
        removing,
        logs,
        awaitsForce);
  }
}
