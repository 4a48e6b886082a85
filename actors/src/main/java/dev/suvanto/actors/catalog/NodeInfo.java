package dev.suvanto.actors.catalog;

import dev.suvanto.actors.network.NodeAddress;
import java.util.Optional;
import java.util.UUID;

/**
 * A registered node.
 *
 * @param id never given to another node
 * @param identity made at random with the node's data directory, so a wiped disk is a new node
 * @param incarnation rises at each start
 * @param address empty for a lone node, and for one whose address another has taken
 * @param rack empty if none was given
 * @param stores whether it takes replicas
 * @param draining whether its replicas are to move to other nodes
 * @param voter whether it has a vote on the catalog
 * @param kafkaAddress where its present run serves Kafka's clients, in a cluster
 */
public record NodeInfo(
    int id,
    UUID identity,
    long incarnation,
    Optional<NodeAddress> address,
    String rack,
    boolean stores,
    State state,
    boolean draining,
    boolean voter,
    Optional<NodeAddress> kafkaAddress) {

  /** What the controller knows of a node's process. */
  public enum State {
    UP,
    UNREACHABLE,
    /** It is stopping cleanly, and leads only what no other can. */
    STOPPING
  }

  public boolean up() {
    return state == State.UP;
  }

  public NodeSession session() {
    return new NodeSession(id, incarnation);
  }

  /** Whether replicas belong here, reachable or not. */
  boolean keepsReplicas() {
    return stores && !draining;
  }

  NodeInfo in(State next) {
    return new NodeInfo(
        id, identity, incarnation, address, rack, stores, next, draining, voter, kafkaAddress);
  }

  NodeInfo draining(boolean next) {
    return new NodeInfo(
        id, identity, incarnation, address, rack, stores, state, next, voter, kafkaAddress);
  }

  NodeInfo voting(boolean next) {
    return new NodeInfo(
        id, identity, incarnation, address, rack, stores, state, draining, next, kafkaAddress);
  }

  NodeInfo advertising(Optional<NodeAddress> next) {
    return new NodeInfo(
        id, identity, incarnation, address, rack, stores, state, draining, voter, next);
  }

  NodeInfo displaced() {
    return new NodeInfo(
        id,
        identity,
        incarnation,
        Optional.empty(),
        rack,
        stores,
        State.UNREACHABLE,
        draining,
        voter,
        Optional.empty());
  }
}
