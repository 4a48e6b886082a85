package dev.suvanto.engine.consumer;

import dev.suvanto.OnError;
import dev.suvanto.ReadFailedException;
import dev.suvanto.Subscription;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.engine.Failures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One subscription from its start to its end. It and its parts change only in {@link Turns}. */
final class Session<K, V> {
  private static final Logger LOG = LoggerFactory.getLogger(Subscription.class);

  private enum Phase {
    RUNNING,
    /** Waiting for the work in flight. */
    DRAINING,
    ENDED
  }

  final Consumers consumers;
  final ConsumerSettings settings;
  final Plan<K, V> plan;
  final Clock clock;
  final Partitions partitions;
  final Turns turns = new Turns(this::beforeStep, this::afterSteps, this::abort);
  final CompletableFuture<Void> done = new CompletableFuture<>();
  final CompletableFuture<ReadFailedException> firstStop = new CompletableFuture<>();
  final Worker worker;
  final Recovery recovery;
  final Holdings<K, V> holdings;
  final Traffic<K, V> traffic;
  final Moves<K, V> moves;
  final Fetcher<K, V> fetcher;
  final Dispatcher<K, V> dispatcher;
  final Ledger<K, V> ledger;
  final Committer<K, V> committer;
  final Subscription handle;
  final Target<K, V> target;

  private final @Nullable GroupEnd groupEnd;
  private final Map<String, TopicInfo> topicsAtStart = new HashMap<>();
  private final boolean tooLate;
  private Phase phase = Phase.RUNNING;
  private @Nullable Cancellable tick;
  private @Nullable Throwable failure;

  Session(Consumers consumers, Plan<K, V> plan, Function<Session<K, V>, Target<K, V>> newTarget) {
    this.consumers = consumers;
    this.plan = plan;
    var engine = consumers.engine();
    tooLate = engine.isClosing();
    settings = consumers.settings();
    clock = engine.stage().clock();
    partitions = engine.node().partitions();
    worker = new Worker(engine.stage().executor(Lane.HANDLER));
    recovery = new Recovery(engine, plan);
    holdings = new Holdings<>(this);
    traffic = new Traffic<>(this);
    moves = new Moves<>(this);
    fetcher = new Fetcher<>(this);
    dispatcher = new Dispatcher<>(this);
    ledger = new Ledger<>(this);
    committer = new Committer<>(this);
    groupEnd = plan.group == null ? null : new GroupEnd(this, plan.group);
    handle = new RunningSubscription<>(this);
    target = newTarget.apply(this);
  }

  /** Called once, outside any turn. */
  void start() {
    var engine = consumers.engine();
    consumers.share(done);
    var closing =
        engine.onClose(
            () -> {
              turns.execute(this::onEngineClosing);
              return handle.done().exceptionally(reported -> null);
            });
    done.whenComplete((nothing, why) -> closing.cancel());
    // A stage for users fails when the engine stops, also when it stops without closing.
    turns.after(handle.done(), nothing -> {}, this::abort);

    var topics = plan.topics.stream().map(topic -> topic.resolved().toCompletableFuture()).toList();
    var all = CompletableFuture.allOf(topics.toArray(CompletableFuture<?>[]::new));
    turns.after(
        all.thenCompose(found -> recovery.ready())
            .thenCompose(ready -> patiently(engine.node()::upToDate, () -> true)),
        nothing -> begin(topics.stream().map(CompletableFuture::join).toList()),
        this::drain);
  }

  /**
   * Asks until a leader answers, for as long as the answer is wanted. A subscription that stops at
   * the end asks only once: its caller waits for that end, and had better hear what holds it up.
   */
  <T> CompletionStage<T> patiently(Supplier<CompletionStage<T>> question, BooleanSupplier wanted) {
    return question
        .get()
        .exceptionallyCompose(
            failure -> {
              if (plan.stopsAtEnd || Fault.of(failure).kind() != Fault.Kind.NOT_LEADER) {
                return CompletableFuture.failedStage(Fault.unwrap(failure));
              }
              var again = new CompletableFuture<Void>();
              Runnable resume =
                  () -> {
                    if (running() && wanted.getAsBoolean()) {
                      again.complete(null);
                    }
                  };
              clock.schedule(settings.checkInterval(), () -> whileRunning(resume));
              return again.thenCompose(paused -> patiently(question, wanted));
            });
  }

  private void onEngineClosing() {
    if (tooLate) {
      drain(new Fault(Fault.Kind.CLOSED, plan.subject() + " cannot start: the engine is closed."));
    } else if (phase == Phase.RUNNING) {
      drain(
          plan.isBounded()
              ? new Fault(
                  Fault.Kind.CLOSED,
                  plan.subject()
                      + " had not read as far as it was asked to when the engine closed.")
              : null);
    }
  }

  private void begin(List<TopicInfo> topics) {
    if (phase == Phase.RUNNING) {
      var state = consumers.engine().node().catalog().state();
      topics.forEach(
          topic -> topicsAtStart.put(topic.name(), state.topic(topic.name()).orElse(topic)));
      holdings.acquire(topics.get(0));
    }
  }

  Map<String, TopicInfo> topicsAtStart() {
    return topicsAtStart;
  }

  void onStarted() {
    if (phase == Phase.RUNNING) {
      holdings.ready.complete(null);
    }
  }

  /** Takes a step, from any thread, unless the subscription has ended by then. */
  void whileRunning(Runnable step) {
    turns.execute(
        () -> {
          if (phase != Phase.ENDED) {
            step.run();
          }
        });
  }

  boolean over() {
    return phase == Phase.ENDED;
  }

  boolean running() {
    return phase == Phase.RUNNING;
  }

  /** Something that reading cannot do without has failed. Losing a partition is told separately. */
  void onEssentialFailed(Throwable why) {
    if (!(why instanceof Fault fault && fault.kind() == Fault.Kind.FENCED)) {
      drain(why);
    }
  }

  private void beforeStep() {
    target.beforeStep();
  }

  private void afterSteps() {
    if (phase != Phase.ENDED) {
      committer.step();
    }
    traffic.reviewAll();
    if (phase == Phase.RUNNING) {
      if (ledger.inForce()) {
        dispatcher.dispatch();
      }
      fetcher.fetch();
      if (holdings.ready.isDone() && (dispatcher.hadEnough() || readToEnd())) {
        drain(null);
      }
    }
    if (phase != Phase.ENDED) {
      holdings.release();
    }
    if (phase == Phase.DRAINING && dispatcher.quiet()) {
      leave();
    }
    if (tick == null && phase != Phase.ENDED && (ledger.due() || dispatcher.contended())) {
      tick = clock.schedule(settings.checkInterval(), () -> whileRunning(this::onTick));
    }
  }

  private boolean readToEnd() {
    return plan.stopsAtEnd
        && traffic.exhausted()
        && (groupEnd == null || outcome() != null || groupEnd.reached());
  }

  private void onTick() {
    tick = null;
    ledger.onTick();
    target.onLookedAt();
    // A transform's work counts only once its loan has ended, however slow it is.
    if (dispatcher.contended() || (plan.transforms && !target.streams())) {
      dispatcher.recall();
    }
  }

  /** Ends the subscription once the work in flight is finished. The first failure is kept. */
  void drain(@Nullable Throwable why) {
    if (phase == Phase.ENDED) {
      return;
    }
    if (failure == null) {
      failure = why;
    }
    if (phase == Phase.RUNNING) {
      phase = Phase.DRAINING;
      holdings.feeds().forEach(traffic::giveUp);
      target.close(outcome());
    }
  }

  private @Nullable Throwable outcome() {
    return failure != null
        ? failure
        : holdings.feeds().stream()
            .filter(Feed::held)
            .flatMap(feed -> Stream.ofNullable(feed.failure))
            .findFirst()
            .orElse(null);
  }

  private void leave() {
    var outcome = outcome();
    if (failure != null && plan.onError.outcome() != OnError.Outcome.FAIL) {
      LOG.warn("{}", Failures.translate(failure).getMessage());
    }
    var left = ledger.leave(holdings.feeds());
    end(outcome);
    left.whenComplete(
        (nothing, unsaved) -> {
          var why = outcome != null ? outcome : unsaved;
          if (why == null) {
            done.complete(null);
          } else {
            done.completeExceptionally(why);
          }
        });
  }

  /** Ends at once, with no commit and no word to the group. */
  void abort(Throwable why) {
    if (phase == Phase.ENDED) {
      return;
    }
    end(why);
    done.completeExceptionally(why);
    ledger.abandon();
    for (var feed : holdings.feeds()) {
      feed.hold = Feed.Hold.LOST;
      traffic.giveUp(feed);
    }
    target.close(why);
  }

  private void end(@Nullable Throwable outcome) {
    phase = Phase.ENDED;
    if (tick != null) {
      tick.cancel();
    }
    var why = outcome != null ? outcome : ended();
    committer.close();
    holdings.close(why);
    firstStop.completeExceptionally(why);
  }

  Fault ended() {
    return new Fault(Fault.Kind.CLOSED, "The subscription has ended.");
  }
}
