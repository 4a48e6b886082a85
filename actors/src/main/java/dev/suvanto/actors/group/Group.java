package dev.suvanto.actors.group;

/** A group's stored state, and the plan that is made from it. */
record Group(GroupState state, Rebalancer rebalancer) {
  Group(GroupState state) {
    this(state, new Rebalancer(state));
  }
}
