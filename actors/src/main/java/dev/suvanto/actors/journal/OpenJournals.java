package dev.suvanto.actors.journal;

import dev.suvanto.actors.fault.Fault;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.pekko.actor.AbstractExtensionId;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.Extension;
import org.jspecify.annotations.Nullable;

/**
 * Routes the plugins' calls. Pekko makes one instance of a plugin per ActorSystem, which any number
 * of engines can share, so every life has a persistence id of its own that leads to its journal.
 */
final class OpenJournals implements Extension {
  private static final AbstractExtensionId<OpenJournals> ID =
      new AbstractExtensionId<>() {
        @Override
        public OpenJournals createExtension(ExtendedActorSystem system) {
          return new OpenJournals();
        }
      };

  /** A life's journal. Pekko reads it in several calls, which share one recovery. */
  static final class Open {
    private final Life<?, ?, ?> life;
    private @Nullable CompletionStage<History> history;

    private Open(Life<?, ?, ?> life) {
      this.life = life;
    }

    synchronized CompletionStage<History> history() {
      if (history == null) {
        history = orEnd(life.journal().recover());
      }
      return history;
    }

    synchronized void forgetHistory() {
      history = null;
    }

    CompletionStage<Void> append(Entry change) {
      return orEnd(life.journal().append(change));
    }

    CompletionStage<Void> snapshot(Entry snapshot) {
      return life.journal().snapshot(snapshot);
    }

    /** Gives the cause before Pekko stops the entity, which would not say why. */
    private <T> CompletionStage<T> orEnd(CompletionStage<T> step) {
      return step.whenComplete(
          (value, failure) -> {
            if (failure != null) {
              life.ended().tell(Fault.of(failure));
            }
          });
    }
  }

  private final Map<String, Open> byId = new ConcurrentHashMap<>();
  private final AtomicLong lives = new AtomicLong();

  static OpenJournals of(ActorSystem system) {
    return ID.get(system);
  }

  /** Gives the persistence id under which the life's journal is found until it is closed. */
  String open(Life<?, ?, ?> life) {
    var id = life.name() + "-" + lives.incrementAndGet();
    byId.put(id, new Open(life));
    return id;
  }

  void close(String id) {
    byId.remove(id);
  }

  /** Fails if the entity has stopped meanwhile, so nothing is written for it any more. */
  CompletionStage<Open> find(String id) {
    var open = byId.get(id);
    return open == null
        ? CompletableFuture.failedStage(new Fault(Fault.Kind.CLOSED, id + " has stopped."))
        : CompletableFuture.completedStage(open);
  }

  int size() {
    return byId.size();
  }
}
