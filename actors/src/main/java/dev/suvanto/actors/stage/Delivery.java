package dev.suvanto.actors.stage;

/** How every stage hands a message to an actor. */
final class Delivery {
  private Delivery() {}

  static <M> void deliver(Actor<M> actor, M message) {
    try {
      actor.receive(message);
    } catch (RuntimeException fault) {
      actor.failed(message, fault);
    } catch (Error error) {
      // A fault in a mapped file, for one, arrives as an InternalError.
      actor.failed(message, new IllegalStateException(error));
    }
  }
}
