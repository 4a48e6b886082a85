package dev.suvanto.actors.stage;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.PoisonPill;
import org.jspecify.annotations.Nullable;

/** The address of a Pekko actor. It holds what it is told until the actor has been spawned. */
final class PekkoRef<M> implements Ref<M> {
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private final List<Object> early = new ArrayList<>();
  private volatile @Nullable ActorRef actor;
  private volatile boolean stopping;

  @Override
  public void tell(M message) {
    if (!stopping) {
      send(message);
    }
  }

  @Override
  public CompletionStage<Void> stop() {
    if (!stopping) {
      stopping = true;
      send(PoisonPill.getInstance());
    }
    return ended;
  }

  synchronized void bind(ActorRef spawned) {
    early.forEach(message -> spawned.tell(message, ActorRef.noSender()));
    early.clear();
    actor = spawned;
  }

  void markEnded() {
    stopping = true;
    ended.complete(null);
  }

  CompletionStage<Void> ended() {
    return ended;
  }

  private void send(Object message) {
    var target = actor;
    if (target == null) {
      synchronized (this) {
        target = actor;
        if (target == null) {
          early.add(message);
          return;
        }
      }
    }
    target.tell(message, ActorRef.noSender());
  }
}
