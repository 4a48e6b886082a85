package dev.suvanto.engine.consumer;

import static java.util.Objects.requireNonNull;

import dev.suvanto.Delivery;
import dev.suvanto.Entry;
import dev.suvanto.Subscription;
import dev.suvanto.actors.group.PartitionActivity;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.PekkoStage;
import java.util.List;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.Terminated;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.jspecify.annotations.Nullable;

/** Sends an actor one batch at a time, and ends the subscription when the actor terminates. */
final class ActorTarget<K, V> implements Target<K, V> {
  private final Session<K, V> session;
  private final ActorRef<Delivery<K, V>> actor;

  // For the worker alone.
  private @Nullable Sent unanswered;
  private boolean terminated;

  ActorTarget(Session<K, V> session, PekkoStage stage, ActorRef<Delivery<K, V>> actor) {
    this.session = session;
    this.actor = actor;
    var watcher = stage.<Void>spawnBehavior("actor-watch", Lane.ENGINE, self -> watch());
    session.done.whenComplete((nothing, failure) -> watcher.stop());
  }

  private Behavior<Void> watch() {
    return Behaviors.setup(
        context -> {
          context.watch(actor);
          return Behaviors.receiveSignal(
              (unused, signal) -> {
                if (signal instanceof Terminated) {
                  session.worker.execute(this::onTerminated);
                }
                return Behaviors.same();
              });
        });
  }

  @Override
  public PartitionActivity.Kind kind() {
    return PartitionActivity.Kind.ACTOR;
  }

  @Override
  public void take(Run<K, V> run) {
    session.worker.execute(() -> send(run));
  }

  private void send(Run<K, V> run) {
    List<Entry<K, V>> entries;
    try {
      entries = terminated ? List.of() : run.collect(session.settings.maxBatchEntries());
    } catch (Throwable failure) {
      run.fail(failure);
      return;
    }
    if (entries.isEmpty()) {
      run.giveBack();
    } else {
      unanswered = new Sent(run, entries);
      actor.tell(unanswered);
    }
  }

  private void onTerminated() {
    terminated = true;
    session.turns.execute(() -> session.drain(null));
    var sent = unanswered;
    unanswered = null;
    if (sent != null) {
      if (session.plan.atMostOnce()) {
        sent.run.finish();
      }
      sent.run.giveBack();
    }
  }

  private final class Sent implements Delivery<K, V> {
    private final Run<K, V> run;
    private final List<Entry<K, V>> entries;

    Sent(Run<K, V> run, List<Entry<K, V>> entries) {
      this.run = run;
      this.entries = entries;
    }

    @Override
    public List<Entry<K, V>> entries() {
      return entries;
    }

    @Override
    public void ack() {
      answer(
          () -> {
            run.finish();
            send(run);
          });
    }

    @Override
    public void fail(Throwable cause) {
      requireNonNull(cause);
      answer(() -> run.fail(cause));
    }

    @Override
    public Subscription subscription() {
      return session.handle;
    }

    private void answer(Runnable effect) {
      session.worker.execute(
          () -> {
            if (unanswered == this) {
              unanswered = null;
              effect.run();
            }
          });
    }

    @Override
    public String toString() {
      return "Delivery[" + entries.size() + " from " + entries.get(0).position() + "]";
    }
  }
}
