package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.NodeChange.Drain;
import dev.suvanto.actors.catalog.NodeChange.Mark;
import dev.suvanto.actors.catalog.NodeChange.Register;
import dev.suvanto.actors.catalog.NodeChange.Remove;
import dev.suvanto.actors.catalog.NodeInfo.State;
import dev.suvanto.actors.fault.Fault;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Decides how nodes come, go and are replaced. */
final class NodeRules {
  static final int MAX_NODES = 1_000;

  private NodeRules() {}

  static CatalogState register(CatalogState state, Register register) {
    var known = state.node(register.identity()).orElse(null);
    if (known == null) {
      checkAdmission(state, register);
    }
    boolean first = state.nodes().isEmpty();
    var node =
        new NodeInfo(
            known == null ? state.lastNodeId() + 1 : known.id(),
            register.identity(),
            known == null ? 1 : known.incarnation() + 1,
            register.address(),
            register.rack(),
            register.stores(),
            State.UP,
            known != null && known.draining(),
            known == null ? first : known.voter(),
            Optional.empty());
    var revision =
        new Revision(first ? state.foundedAs(register.clusterIdIfFirst()) : state).put(node);
    if (known != null) {
      boolean clean = known.incarnation() == register.cleanIncarnation();
      revision.reviseAllOn(node.id(), partition -> partition.reopened(node.id(), clean));
    }
    for (var other : state.nodes()) {
      if (other.id() != node.id()
          && other.address().isPresent()
          && other.address().equals(node.address())) {
        revision.put(other.displaced());
        revision.reviseAllOn(other.id(), partition -> partition.leaveInSync(other.id()));
        if (known == null && node.stores() == other.stores()) {
          replace(state, revision, other, node);
        }
      }
    }
    return revision.done();
  }

  private static void checkAdmission(CatalogState state, Register register) {
    if (register.lastId() != 0) {
      throw new Fault(
          Fault.Kind.CONFLICT,
          "This data directory is that of node %s, which has been removed from its cluster or replaced. The node has not started, and its logs are untouched. To join again, start with an empty directory."
              .formatted(register.lastId()));
    }
    if (state.nodes().size() >= MAX_NODES) {
      throw new Fault(
          Fault.Kind.INVALID,
          "The cluster has %s nodes, which is the limit, so this one has not joined. Remove those that are gone for good."
              .formatted(MAX_NODES));
    }
    if (state.nodes().isEmpty() && !register.stores()) {
      throw new Fault(
          Fault.Kind.INVALID,
          "A node that stores nothing cannot found a cluster, as its topics would have no place. Found it on a storage node.");
    }
  }

  /** A wiped node's record lasts only where nothing else is known to hold a partition. */
  private static void replace(CatalogState state, Revision revision, NodeInfo old, NodeInfo node) {
    revision.reviseAllOn(
        old.id(),
        partition -> {
          if (!partition.before().isHeldOnlyBy(old.id())) {
            partition.replace(old.id(), node.id());
          }
        });
    if (find(state, partition -> partition.isHeldOnlyBy(old.id())).isEmpty()) {
      revision.forget(old.id());
    } else {
      revision.put(old.displaced().draining(true));
    }
  }

  static CatalogState mark(CatalogState state, Mark mark) {
    var node = state.node(mark.session().nodeId()).orElse(null);
    if (node == null
        || node.incarnation() != mark.session().incarnation()
        || node.state() == mark.to()
        || (mark.to() == State.UP && node.state() == State.STOPPING)) {
      return state;
    }
    return new Revision(state)
        .put(node.in(mark.to()))
        .reviseAllOn(
            node.id(),
            partition -> {
              if (mark.to() == State.UNREACHABLE) {
                partition.leaveInSync(node.id());
              } else if (mark.to() == State.STOPPING) {
                partition.stopping(node.id());
              }
            })
        .done();
  }

  static CatalogState drain(CatalogState state, Drain drain) {
    var node = existing(state, drain.node());
    if (drain.draining()) {
      long others = othersThatKeepReplicas(state, node, "drained").size();
      for (var topic : state.topics()) {
        int needed = topic.settings().nodesNeeded();
        if (needed > others) {
          throw new Fault(
              Fault.Kind.CONFLICT,
              "Node %s cannot be drained: topic '%s' needs %s storage nodes, and %s would be left. Add a node, or lower the topic's replicas or min.insync.replicas."
                  .formatted(node.id(), topic.name(), needed, others));
        }
      }
    }
    return new Revision(state).put(node.draining(drain.draining())).done();
  }

  static CatalogState remove(CatalogState state, Remove remove) {
    var node = existing(state, remove.node());
    if (node.state() != State.UNREACHABLE) {
      throw new Fault(
          Fault.Kind.CONFLICT,
          "Node %s is running, so it was not removed. Drain it, stop it, and then remove it."
              .formatted(node.id()));
    }
    int heir = othersThatKeepReplicas(state, node, "removed").get(0).id();
    var onlyHere = find(state, partition -> partition.dependsOn(node.id()));
    if (onlyHere.isPresent() && !remove.acceptLoss()) {
      throw new Fault(
          Fault.Kind.CONFLICT,
          "Node %s was not removed: no other is known to hold all of %s. Bring it back, or remove it accepting the loss of acknowledged records."
              .formatted(node.id(), onlyHere.get()));
    }
    return new Revision(state)
        .forget(node.id())
        .reviseAllOn(
            node.id(),
            partition -> {
              if (partition.before().replicas().size() == 1) {
                partition.replace(node.id(), heir);
              } else {
                partition.remove(node.id());
              }
            })
        .done();
  }

  /** Whether writes somewhere depend on this node, until a replica that is up has caught up. */
  static boolean awaitsRelief(CatalogState state, int node) {
    return state.topics().stream()
        .flatMap(topic -> topic.partitions().stream())
        .filter(partition -> partition.inSync().size() <= partition.minInSync())
        .filter(partition -> partition.inSync().contains(node))
        .anyMatch(
            partition ->
                partition.replicas().stream()
                    .filter(other -> !partition.inSync().contains(other))
                    .anyMatch(other -> state.node(other).orElseThrow().up()));
  }

  private static Optional<PartitionId> find(CatalogState state, Predicate<PartitionInfo> wanted) {
    for (var topic : state.topics()) {
      for (int index = 0; index < topic.partitions().size(); index++) {
        if (wanted.test(topic.partitions().get(index))) {
          return Optional.of(topic.partition(index));
        }
      }
    }
    return Optional.empty();
  }

  private static List<NodeInfo> othersThatKeepReplicas(
      CatalogState state, NodeInfo node, String verb) {
    var others = state.storageNodes().stream().filter(other -> other.id() != node.id()).toList();
    if (others.isEmpty()) {
      throw new Fault(
          Fault.Kind.CONFLICT,
          "Node %s cannot be %s: no other node would be left to store the topics. Add one first."
              .formatted(node.id(), verb));
    }
    return others;
  }

  private static NodeInfo existing(CatalogState state, int id) {
    return state
        .node(id)
        .orElseThrow(
            () ->
                new Fault(
                    Fault.Kind.NOT_FOUND,
                    "There is no node " + id + ". List the nodes to see their ids."));
  }
}
