package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.Message.Footing;
import dev.suvanto.actors.catalog.Message.Hint;
import dev.suvanto.actors.catalog.raft.Standing;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.LinkEvent;
import dev.suvanto.actors.network.LinkEvent.Cause;
import dev.suvanto.actors.network.NodeAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Decides, before anything is written, whether a data directory may take part in the cluster that
 * its seeds belong to. A founder and an old member hear every seed out first. An empty founder may
 * be a wiped member, so for it a seed's silence is no answer. An empty directory that is only to
 * join has nothing to protect, and nothing to wait for.
 */
final class Admission {
  /** What to do with the directory. */
  enum Verdict {
    WAIT,
    FOUND,
    JOIN
  }

  private final Standing standing;
  private final boolean founding;
  private final boolean needsEveryAnswer;
  private final NodeAddress self;
  private final Map<NodeAddress, Hint> hints = new TreeMap<>();

  /** Throws a {@link Fault} for a lone node's directory that is not to found the cluster. */
  Admission(Standing standing, boolean loneNode, MemberSettings settings, NodeAddress self) {
    if (loneNode && !settings.found()) {
      throw refused(
          "This data directory holds a lone node's data, which cannot be merged into another cluster",
          "To make it the first node of a new cluster, start it once with suvanto.cluster.found (--found). To join an existing one, use an empty directory.");
    }
    this.standing = standing;
    this.self = self;
    founding = settings.found() && !standing.clustered();
    needsEveryAnswer = founding && !loneNode && settings.awaitSeeds();
  }

  Footing footing() {
    if (standing.clustered()) {
      return Footing.MEMBER;
    }
    return founding ? Footing.FOUNDING : Footing.NONE;
  }

  /** Whether the verdict depends on what the peers belong to. */
  boolean asksPeers() {
    return founding || standing.clusterId().isPresent();
  }

  /** The seeds that it will wait for, however long that takes. */
  List<NodeAddress> awaited(List<NodeAddress> seeds) {
    return seeds.stream().filter(seed -> needsEveryAnswer && !hints.containsKey(seed)).toList();
  }

  void heard(NodeAddress from, Hint hint) {
    hints.put(from, hint);
  }

  /**
   * @param outage says why the link to a seed has failed, if it has
   * @param overdue whether those that have done neither that nor answered are to be given up
   * @throws Fault if the directory is refused
   */
  Verdict judge(
      List<NodeAddress> seeds,
      Function<NodeAddress, Optional<LinkEvent.Down>> outage,
      boolean overdue) {
    boolean heardAll =
        overdue
            || seeds.stream()
                .allMatch(seed -> hints.containsKey(seed) || outage.apply(seed).isPresent());
    if (founding) {
      hints.forEach(this::checkRival);
      for (var seed : seeds) {
        if (outage.apply(seed).filter(down -> down.cause() == Cause.INCOMPATIBLE).isPresent()) {
          throw refused(
              "The seed %s runs another version, so it is not known whether a cluster exists"
                  .formatted(seed),
              "Run the same version on every node.");
        }
      }
      return heardAll && awaited(seeds).isEmpty() ? Verdict.FOUND : Verdict.WAIT;
    }
    var own = standing.clusterId();
    if (own.isEmpty() || hints.values().stream().anyMatch(hint -> hint.clusterId().equals(own))) {
      return Verdict.JOIN;
    }
    if (!heardAll) {
      return Verdict.WAIT;
    }
    for (var seed : seeds) {
      var hint = hints.get(seed);
      if ((hint != null && hint.clusterId().isPresent())
          || outage.apply(seed).filter(down -> down.cause() == Cause.FOREIGN).isPresent()) {
        throw refused(
            "This data directory belongs to cluster %s, but the seed %s belongs to another cluster"
                .formatted(own.get(), seed),
            "Give it its own cluster's seeds, or join with an empty directory.");
      }
    }
    return Verdict.JOIN;
  }

  /** Of two that found at once, the one with the lower address goes ahead. */
  private void checkRival(NodeAddress peer, Hint hint) {
    if (hint.footing() == Footing.MEMBER
        || (hint.footing() == Footing.FOUNDING && peer.compareTo(self) < 0)) {
      throw refused(
          "This node was told to found a cluster, but %s %s one"
              .formatted(
                  peer, hint.footing() == Footing.MEMBER ? "already belongs to" : "is founding"),
          "To join that cluster, start with an empty directory and without suvanto.cluster.found (--found).");
    }
  }

  private static Fault refused(String cause, String remedy) {
    return new Fault(
        Fault.Kind.CONFLICT,
        cause + ". The node has not started, and the directory is untouched. " + remedy);
  }
}
