package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.NodeInfo.State;
import dev.suvanto.actors.network.NodeAddress;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** A change to the nodes. The elections that follow from it are part of the same step. */
sealed interface NodeChange extends Change {
  @Override
  default boolean needsNoSpace() {
    return true;
  }

  /**
   * A node has started. The first to do so founds the cluster.
   *
   * @param lastId the id that its directory remembers, or 0
   * @param cleanIncarnation the last of its runs that forced everything before it ended, or 0
   */
  record Register(
      UUID identity,
      UUID clusterIdIfFirst,
      int lastId,
      long cleanIncarnation,
      Optional<NodeAddress> address,
      String rack,
      boolean stores)
      implements NodeChange {
    @Override
    public CatalogState applyTo(CatalogState state) {
      return NodeRules.register(state, this);
    }
  }

  /** What became of one run of a node. It says nothing about a later run. */
  record Mark(NodeSession session, State to) implements NodeChange {
    @Override
    public CatalogState applyTo(CatalogState state) {
      return NodeRules.mark(state, this);
    }
  }

  /** Where one run of a node serves Kafka's clients. */
  record Advertise(NodeSession session, Optional<NodeAddress> address) implements NodeChange {
    @Override
    public CatalogState applyTo(CatalogState state) {
      return state
          .node(session.nodeId())
          .filter(node -> node.session().equals(session))
          .map(node -> new Revision(state).put(node.advertising(address)).done())
          .orElse(state);
    }
  }

  record Drain(int node, boolean draining) implements NodeChange {
    @Override
    public CatalogState applyTo(CatalogState state) {
      return NodeRules.drain(state, this);
    }
  }

  record Remove(int node, boolean acceptLoss) implements NodeChange {
    @Override
    public CatalogState applyTo(CatalogState state) {
      return NodeRules.remove(state, this);
    }
  }

  /** Shows every node what Raft has settled by itself. */
  record NoteVoters(List<UUID> voters) implements NodeChange {
    @Override
    public CatalogState applyTo(CatalogState state) {
      var revision = new Revision(state);
      state.nodes().forEach(node -> revision.put(node.voting(voters.contains(node.identity()))));
      return revision.done();
    }
  }
}
