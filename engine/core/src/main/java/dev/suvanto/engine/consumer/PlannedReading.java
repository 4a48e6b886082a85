package dev.suvanto.engine.consumer;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.suvanto.Delivery;
import dev.suvanto.Entry;
import dev.suvanto.Handler;
import dev.suvanto.Isolation;
import dev.suvanto.OnError;
import dev.suvanto.Reading;
import dev.suvanto.Start;
import dev.suvanto.Subscription;
import dev.suvanto.actors.stage.PekkoStage;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.stream.javadsl.Source;

/** The options and the ways to read that groups and lone readers share. */
abstract class PlannedReading<K, V, S extends Reading<K, V, S>> implements Reading<K, V, S> {
  final Consumers consumers;
  final Plan<K, V> plan;

  PlannedReading(Consumers consumers, Plan<K, V> plan) {
    this.consumers = consumers;
    this.plan = plan;
  }

  abstract S with(Consumer<Plan<K, V>> change);

  @Override
  public S startAt(Start start) {
    return with(copy -> copy.start = requireNonNull(start));
  }

  @Override
  public S isolation(Isolation isolation) {
    return with(
        copy -> copy.isolation = dev.suvanto.actors.partition.Isolation.valueOf(isolation.name()));
  }

  @Override
  public S onError(OnError policy) {
    return with(copy -> copy.onError = requireNonNull(policy));
  }

  @Override
  public S skipDeleted() {
    return with(copy -> copy.skipsDeleted = true);
  }

  @Override
  public S parallelism(int entries) {
    check(entries >= 1, "Parallelism must be at least 1, but is " + entries);
    return with(copy -> copy.parallelism = entries);
  }

  @Override
  public S stopAtEnd() {
    return with(copy -> copy.stopsAtEnd = true);
  }

  @Override
  public S stopAfter(long entries) {
    check(entries >= 0, "The number of entries cannot be negative, but is " + entries);
    return with(copy -> copy.maxEntries = entries);
  }

  @Override
  public Subscription forEach(Handler<? super Entry<K, V>> handler) {
    requireNonNull(handler);
    return start(session -> blocking(session, handler));
  }

  @Override
  public Subscription forEachSteering(Handler.Steering<? super Entry<K, V>> handler) {
    requireNonNull(handler);
    return start(session -> blocking(session, entry -> handler.handle(entry, session.handle)));
  }

  @Override
  public Subscription forEachAsync(
      Function<? super Entry<K, V>, ? extends CompletionStage<?>> handler) {
    requireNonNull(handler);
    AsyncTarget.Call<K, V> call =
        entry -> requireNonNull(handler.apply(entry), "The handler returned null for a stage");
    return start(
        session ->
            plan.parallelism == 1
                ? new AsyncTarget<>(session.worker, call)
                : new KeyedTarget<>(session, call));
  }

  @Override
  public Subscription forEachBatch(Handler<? super List<Entry<K, V>>> handler) {
    requireNonNull(handler);
    refuseParallelism("forEachBatch");
    int most = consumers.settings().maxBatchEntries();
    return start(session -> new BatchTarget<>(session.worker, most, handler));
  }

  @Override
  public Subscription deliverTo(ActorRef<Delivery<K, V>> actor) {
    requireNonNull(actor);
    refuseParallelism("deliverTo");
    if (!(consumers.engine().stage() instanceof PekkoStage stage)) {
      throw new IllegalStateException("A simulated engine has no ActorSystem to watch an actor");
    }
    return start(session -> new ActorTarget<>(session, stage, actor));
  }

  <T> Source<T, Subscription> source(EntrySource.Emission<K, V, T> emission) {
    refuseParallelism("source");
    return Source.fromGraph(new EntrySource<>(consumers, plan, emission));
  }

  static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }

  private Target<K, V> blocking(Session<K, V> session, Handler<? super Entry<K, V>> handler) {
    if (plan.parallelism == 1) {
      return new HandlerTarget<>(session.worker, handler);
    }
    return new KeyedTarget<>(
        session,
        entry -> {
          handler.handle(entry);
          return completedFuture(null);
        });
  }

  void refuseParallelism(String way) {
    check(
        plan.parallelism == 1,
        way + " hands over one thing at a time. Use parallelism with forEach or forEachAsync.");
  }

  Subscription start(Function<Session<K, V>, Target<K, V>> target) {
    var session = new Session<>(consumers, plan, target);
    session.start();
    return session.handle;
  }
}
