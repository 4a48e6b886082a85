package dev.suvanto.testkit.workload;

import dev.suvanto.Subscription;
import dev.suvanto.Suvanto;
import dev.suvanto.testkit.history.Derivation;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plays a {@link Transformer}, through one subscription after another. Thread-safe. */
final class TransformingClient implements Host.Client {
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(200);

  /** What the members of one group share: its place in the history, and the writes handled. */
  record Job(Derivation derivation, Set<Long> handled) {}

  final Transformer transformer;
  private final Job job;
  private final Host host;
  private final Scene scene;
  private @Nullable Subscription subscription;
  private boolean wanted;

  TransformingClient(Transformer transformer, Job job, Host host, Scene scene) {
    this.transformer = transformer;
    this.job = job;
    this.host = host;
    this.scene = scene;
    scene.at(transformer.start(), this::join);
    transformer.crash().ifPresent(time -> scene.at(time, this::dismiss));
  }

  synchronized boolean isWanted() {
    return wanted;
  }

  @Override
  public synchronized void attach(Suvanto life) {
    subscription = null;
    subscribe();
  }

  synchronized void dismiss() {
    wanted = false;
    if (subscription != null) {
      subscription.abandon();
    }
  }

  private synchronized void join() {
    wanted = true;
    subscribe();
  }

  private synchronized void subscribe() {
    var life = host.life().orElse(null);
    if (!wanted || subscription != null || life == null) {
      return;
    }
    var from = scene.topic(transformer.from());
    var to = life.topic(scene.topic(transformer.to()));
    var group = life.topic(from).group(transformer.group());
    var begun =
        (Scene.expires(from) ? group.skipDeleted() : group)
            .transform(
                (entry, output) -> {
                  long input = Stamp.writeOf(entry);
                  boolean first = job.handled().add(input);
                  scene.meter.count(first ? Occurrence.TRANSFORMED : Occurrence.TRANSFORMED_AGAIN);
                  long write = job.derivation().output(entry, input);
                  output.send(
                      to, Stamp.record(write, String.valueOf(entry.key()), entry.timestampMs(), 0));
                });
    subscription = begun;
    scene.when(begun.done(), (done, failure) -> onDone(begun));
  }

  private synchronized void onDone(Subscription ended) {
    if (ended.equals(subscription)) {
      subscription = null;
      scene.later(PAUSE_AFTER_FAILURE, this::subscribe);
    }
  }
}
