package dev.suvanto.actors.stage;

import java.util.function.BooleanSupplier;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.ExtensibleBehavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.Signal;
import org.apache.pekko.actor.typed.TypedActorContext;
import org.slf4j.LoggerFactory;

/** The Pekko behaviour around an {@link Actor}. */
final class Shell<M> extends ExtensibleBehavior<M> {
  private final Actor<M> actor;
  private final BooleanSupplier stageStopped;

  Shell(Actor<M> actor, BooleanSupplier stageStopped) {
    this.actor = actor;
    this.stageStopped = stageStopped;
  }

  @Override
  public Behavior<M> receive(TypedActorContext<M> context, M message) {
    Relay.endIfOverdue();
    if (!stageStopped.getAsBoolean()) {
      try {
        Delivery.deliver(actor, message);
      } catch (RuntimeException fault) {
        // The message may hold users' records, so only its type is logged.
        LoggerFactory.getLogger(actor.getClass())
            .error("Failed to handle a {}", message.getClass().getName(), fault);
      }
    }
    return this;
  }

  @Override
  public Behavior<M> receiveSignal(TypedActorContext<M> context, Signal signal) {
    if (signal instanceof PostStop) {
      actor.stopped();
    }
    return this;
  }
}
