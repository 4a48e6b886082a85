package dev.suvanto.actors.group;

import dev.suvanto.actors.group.classic.Assembly;
import dev.suvanto.actors.group.classic.ClassicLimits;

/** A group's stored state, and what moves each kind of member along. */
record Group(GroupState state, Rebalancer rebalancer, Assembly assembly) {
  Group(GroupState state, ClassicLimits limits) {
    this(state, new Rebalancer(state), new Assembly(state.roll(), limits));
  }
}
