package dev.suvanto.actors.stage;

/** How every stage hands a message to an actor. */
final class Delivery {
  private Delivery() {}

  static <M> void deliver(Actor<M> actor, M message) {
    try {
      actor.receive(message);
    } catch (RuntimeException fault) {
      actor.failed(message, fault);
    }
  }
}
