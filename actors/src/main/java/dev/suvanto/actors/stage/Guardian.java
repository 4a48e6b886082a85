package dev.suvanto.actors.stage;

import java.util.HashMap;
import java.util.Map;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;

/** The parent of one stage's actors. A child that fails ends alone. */
final class Guardian extends AbstractBehavior<Guardian.Command> {
  sealed interface Command {}

  record Spawn(String name, Behavior<?> behavior, Props props, PekkoRef<?> ref)
      implements Command {}

  record StopAll() implements Command {}

  private record Ended(PekkoRef<?> ref) implements Command {}

  private final Map<PekkoRef<?>, ActorRef<?>> children = new HashMap<>();
  private final Runnable onEnd;
  private long spawned;
  private boolean stopping;

  private Guardian(ActorContext<Command> context, Runnable onEnd) {
    super(context);
    this.onEnd = onEnd;
  }

  /** {@code onEnd} runs after the last child has ended, also when the whole system goes. */
  static Behavior<Command> create(Runnable onEnd) {
    return Behaviors.setup(context -> new Guardian(context, onEnd));
  }

  @Override
  public Receive<Command> createReceive() {
    return newReceiveBuilder()
        .onMessage(Spawn.class, this::onSpawn)
        .onMessage(Ended.class, this::onEnded)
        .onMessage(StopAll.class, command -> onStopAll())
        .onSignal(PostStop.class, signal -> onPostStop())
        .build();
  }

  private Behavior<Command> onSpawn(Spawn spawn) {
    var name = spawn.name().replaceAll("[^\\w.-]", "_") + "~" + spawned++;
    ActorRef<?> child = getContext().spawn(spawn.behavior(), name, spawn.props());
    getContext().watchWith(child, new Ended(spawn.ref()));
    children.put(spawn.ref(), child);
    spawn.ref().bind(Adapter.toClassic(child));
    return this;
  }

  private Behavior<Command> onEnded(Ended ended) {
    children.remove(ended.ref());
    ended.ref().markEnded();
    return stopping && children.isEmpty() ? Behaviors.stopped() : this;
  }

  private Behavior<Command> onStopAll() {
    stopping = true;
    children.values().forEach(getContext()::stop);
    return children.isEmpty() ? Behaviors.stopped() : this;
  }

  private Behavior<Command> onPostStop() {
    onEnd.run();
    return this;
  }
}
