package dev.suvanto.streams.draft;

import dev.suvanto.streams.topology.Port;
import java.util.List;
import java.util.function.Function;

/** One call of the DSL. It becomes any number of steps, which may depend on later calls. */
public final class Node {
  private final List<Node> upstream;
  final Function<Build, Port> steps;
  private boolean kept;
  private boolean lookedUp;

  Node(List<Node> upstream, Function<Build, Port> steps) {
    this.upstream = upstream;
    this.steps = steps;
  }

  /** Whether a later step may keep what this one emits. */
  boolean isKept() {
    return kept;
  }

  /** Whether a stream joins a table made from this, which must then never lag. */
  boolean isLookedUp() {
    return lookedUp;
  }

  void markKept() {
    if (!kept) {
      kept = true;
      upstream.forEach(Node::markKept);
    }
  }

  void markLookedUp() {
    if (!lookedUp) {
      lookedUp = true;
      upstream.forEach(Node::markLookedUp);
    }
  }
}
