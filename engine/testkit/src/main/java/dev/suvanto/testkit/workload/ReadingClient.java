package dev.suvanto.testkit.workload;

import dev.suvanto.CommitMode;
import dev.suvanto.Entry;
import dev.suvanto.Reading;
import dev.suvanto.Subscription;
import dev.suvanto.Suvanto;
import dev.suvanto.testkit.history.Observer;
import dev.suvanto.testkit.history.Outcome;
import dev.suvanto.testkit.history.Trait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Plays a {@link Consumer}, through one subscription after another. Thread-safe. */
final class ReadingClient implements Host.Client {
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(200);

  private final String name;
  private final Consumer consumer;
  private final Host host;
  private final Scene scene;
  private final Meter.Audience audience;
  private @Nullable Session session;
  private Duration returnsAt = Duration.ZERO;
  private boolean wanted;
  private boolean hangsNext;

  ReadingClient(String name, Consumer consumer, Host host, Scene scene) {
    this.name = name;
    this.consumer = consumer;
    this.host = host;
    this.scene = scene;
    audience =
        new Meter.Audience(consumer.group().map("group "::concat).orElse(name), consumer.topic());
    scene.at(consumer.start(), this::join);
    consumer.fate().ifPresent(fate -> scene.at(fate.time(), () -> meet(fate.kind())));
  }

  Consumer consumer() {
    return consumer;
  }

  synchronized boolean isWanted() {
    return wanted;
  }

  synchronized Optional<Session> session() {
    return Optional.ofNullable(session);
  }

  @Override
  public synchronized void attach(Suvanto life) {
    if (session != null) {
      session.end(false);
    }
    returnsAt = wanted ? scene.elapsed().plus(consumer.absence()) : Duration.ZERO;
    scene.at(returnsAt, this::subscribe);
  }

  /** Ends it for good. The run's history is closed by then. */
  synchronized void dismiss() {
    wanted = false;
    if (session != null) {
      var last = session;
      last.over = true;
      last.subscription.drain();
    }
  }

  private synchronized void join() {
    wanted = true;
    scene.meter.joined(audience);
    subscribe();
  }

  private synchronized void subscribe() {
    var life = host.life();
    if (wanted
        && session == null
        && life.isPresent()
        && scene.elapsed().compareTo(returnsAt) >= 0) {
      var begun = new Session(life.get());
      session = begun;
      scene.when(begun.subscription.done(), (done, failure) -> onDone(begun, failure == null));
    }
  }

  private synchronized void onDone(Session ended, boolean cleanly) {
    if (!ended.over) {
      ended.end(cleanly);
      if (!cleanly && host.life().isPresent()) {
        scene.meter.count(Occurrence.SUBSCRIPTION_FAILED);
      }
      scene.later(PAUSE_AFTER_FAILURE, this::subscribe);
    }
  }

  private synchronized void meet(Consumer.Fate.Kind fate) {
    if (fate == Consumer.Fate.Kind.HANGS) {
      hangsNext = true;
      return;
    }
    wanted = false;
    if (consumer.group().isEmpty()) {
      scene.meter.left(audience);
    }
    var last = session;
    if (last != null && fate == Consumer.Fate.Kind.LEAVES) {
      scene.expect(last.subscription.drain(), (done, failure) -> {});
    } else if (last != null) {
      last.end(false);
      last.subscription.abandon();
    }
  }

  /** One subscription, which to the checker is one reader. */
  final class Session {
    final Observer observer;
    final Subscription subscription;
    final Suvanto life;
    private boolean over;

    private Session(Suvanto life) {
      this.life = life;
      var spec = scene.topic(consumer.topic());
      boolean expires = Scene.expires(spec);
      var traits = new ArrayList<Trait>();
      if (expires) {
        traits.add(Trait.SKIPS_DELETED);
      }
      Reading<String, byte[], ?> reading;
      if (consumer.group().isPresent()) {
        if (consumer.commit() != CommitMode.AFTER) {
          traits.add(
              consumer.commit() == CommitMode.BEFORE
                  ? Trait.COMMITS_BEFORE
                  : Trait.COMMITS_BY_HAND);
        }
        observer =
            scene.history.member(
                consumer.group().get(), name, spec.name(), traits.toArray(Trait[]::new));
        var group =
            life.topic(spec).group(consumer.group().get()).member(name).commit(consumer.commit());
        reading = consumer.willHang() ? group.deadline(Consumer.DEADLINE) : group;
      } else {
        observer = scene.history.reader(name, spec.name(), traits.toArray(Trait[]::new));
        reading = life.topic(spec).reader();
      }
      subscription = (expires ? reading.skipDeleted() : reading).forEachAsync(this::handle);
    }

    private CompletionStage<?> handle(Entry<String, byte[]> entry) {
      synchronized (ReadingClient.this) {
        if (over) {
          // Nothing of this is recorded, so it must not be committed either.
          return CompletableFuture.failedStage(new IllegalStateException(name + " has ended"));
        }
        long write = Stamp.writeOf(entry);
        scene.stored(
            String.valueOf(entry.key()), new Scene.Latest(entry.position(), entry.value() == null));
        scene.meter.read(audience, consumer.group().isPresent(), write, entry.position());
        var time = scene.isCalm() ? Duration.ZERO : hangsNext ? Consumer.HANG : consumer.handling();
        if (time.isZero()) {
          observer.read(entry, write);
          commitByHand(entry);
          return CompletableFuture.completedStage(entry);
        }
        observer.handling(entry, write);
        if (hangsNext) {
          hangsNext = false;
          observer.lapsed();
          scene.meter.count(Occurrence.MEMBER_HUNG);
        }
        return scene.after(time).thenRun(() -> finish(entry));
      }
    }

    private void finish(Entry<String, byte[]> entry) {
      synchronized (ReadingClient.this) {
        if (!over) {
          observer.handled(entry.position());
          commitByHand(entry);
        }
      }
    }

    private void commitByHand(Entry<String, byte[]> entry) {
      if (consumer.group().isPresent() && consumer.commit() == CommitMode.BY_HAND) {
        var commit = observer.commit(entry.position());
        scene.expect(
            subscription.commit(entry.position()),
            (done, failure) -> {
              if (failure == null) {
                commit.end(Outcome.OK);
              } else {
                commit.failed(failure);
              }
            });
      }
    }

    private void end(boolean cleanly) {
      over = true;
      session = null;
      if (cleanly) {
        observer.left();
      } else {
        observer.died();
      }
    }
  }
}
