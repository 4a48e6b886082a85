package dev.suvanto.samples.demo;

import static java.util.Objects.requireNonNull;

import dev.suvanto.Delivery;
import dev.suvanto.Outgoing;
import dev.suvanto.Suvanto;
import dev.suvanto.Table;
import dev.suvanto.samples.demo.Shop.Click;
import dev.suvanto.samples.demo.Shop.Views;
import java.util.HashMap;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;

/** A member of the group that counts views. It keeps no state, so any member can take over. */
final class ViewCounter extends AbstractBehavior<ViewCounter.Command> {
  sealed interface Command {}

  /** Makes it stop in the middle of its next batch: counts written, clicks not acknowledged. */
  record Die() implements Command {}

  private record Arrived(Delivery<String, Click> batch) implements Command {}

  private record Loaded(Delivery<String, Click> batch, Table<String, Views> views)
      implements Command {}

  private final Suvanto engine;

  /** Keeps the table in memory between batches, each of which would otherwise load it again. */
  private final Table<String, Views> loaded;

  private boolean dying;

  static Behavior<Command> create(String name) {
    return Behaviors.setup(context -> new ViewCounter(context, name));
  }

  private ViewCounter(ActorContext<Command> context, String name) {
    super(context);
    engine = Suvanto.get(context.getSystem());
    loaded = engine.table(Shop.VIEWS);
    var batches = context.messageAdapter(Delivery.<String, Click>type(), Arrived::new);
    engine.topic(Shop.CLICKS).group("counters").member(name).deliverTo(batches);
  }

  @Override
  public Receive<Command> createReceive() {
    return newReceiveBuilder()
        .onMessage(Arrived.class, arrived -> onArrived(arrived.batch()))
        .onMessage(Loaded.class, loaded -> onLoaded(loaded.batch(), loaded.views()))
        .onMessage(Die.class, die -> onDie())
        .onSignal(PostStop.class, stopped -> onStopped())
        .build();
  }

  /** A new handle on a table is ready once it shows every count that was acknowledged before. */
  private Behavior<Command> onArrived(Delivery<String, Click> batch) {
    var self = getContext().getSelf();
    engine
        .table(Shop.VIEWS)
        .ready()
        .whenComplete(
            (views, failure) -> {
              if (failure == null) {
                self.tell(new Loaded(batch, views));
              } else {
                batch.fail(failure);
              }
            });
    return this;
  }

  private Behavior<Command> onLoaded(Delivery<String, Click> batch, Table<String, Views> views) {
    var counted = new HashMap<String, Views>();
    try (views) {
      for (var click : batch.entries()) {
        var visitor = requireNonNull(click.key());
        var before = counted.computeIfAbsent(visitor, key -> views.get(key).orElse(Views.NONE));
        counted.put(visitor, before.with(click.offset()));
      }
    }
    var updates = counted.entrySet().stream().map(e -> Outgoing.of(e.getKey(), e.getValue()));
    var stored = engine.topic(Shop.VIEWS).sendAll(updates.toList());
    if (dying) {
      return Behaviors.stopped();
    }
    stored.whenComplete(
        (positions, failure) -> {
          if (failure == null) {
            batch.ack();
          } else {
            batch.fail(failure);
          }
        });
    return this;
  }

  private Behavior<Command> onStopped() {
    loaded.close();
    return this;
  }

  private Behavior<Command> onDie() {
    dying = true;
    return this;
  }
}
