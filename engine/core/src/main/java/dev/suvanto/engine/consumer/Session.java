package dev.suvanto.engine.consumer;

import dev.suvanto.OnError;
import dev.suvanto.ReadFailedException;
import dev.suvanto.Subscription;
import dev.suvanto.TopicPartition;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.engine.Failures;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One subscription from its start to its end. It and its parts change only in {@link Turns}. After
 * anything has happened to a feed, {@link #review} works out what follows from the feed's state.
 */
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
  final Turns turns = new Turns(this::afterSteps, this::abort);
  final CompletableFuture<Void> done = new CompletableFuture<>();
  final CompletableFuture<ReadFailedException> firstStop = new CompletableFuture<>();
  final Set<TopicPartition> pausedPartitions = new HashSet<>();
  final Worker worker;
  final Recovery recovery;
  final Holdings<K, V> holdings;
  final Moves<K, V> moves;
  final Fetcher<K, V> fetcher;
  final Dispatcher<K, V> dispatcher;
  final Ledger<K, V> ledger;
  final Subscription handle;
  final Target<K, V> target;

  private final @Nullable GroupEnd groupEnd;
  private final Map<String, TopicInfo> topicsAtStart = new HashMap<>();
  private final Queue<Feed<K, V>> toReview = new ArrayDeque<>();
  private Phase phase = Phase.RUNNING;
  private boolean paused;
  private int feedsWithMore;
  private @Nullable Cancellable tick;
  private @Nullable Throwable failure;

  Session(Consumers consumers, Plan<K, V> plan, Function<Session<K, V>, Target<K, V>> newTarget) {
    this.consumers = consumers;
    this.plan = plan;
    var engine = consumers.engine();
    settings = consumers.settings();
    clock = engine.stage().clock();
    partitions = engine.node().partitions();
    worker = new Worker(engine.stage().executor(Lane.HANDLER));
    recovery = new Recovery(engine, plan);
    holdings = new Holdings<>(this);
    moves = new Moves<>(this);
    fetcher = new Fetcher<>(this);
    dispatcher = new Dispatcher<>(this);
    ledger = new Ledger<>(this);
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
        all.thenCompose(found -> recovery.ready()),
        nothing -> begin(topics.stream().map(CompletableFuture::join).toList()),
        this::drain);
  }

  private void onEngineClosing() {
    if (phase == Phase.RUNNING) {
      boolean cutShort = plan.stopsAtEnd || plan.maxEntries != Long.MAX_VALUE;
      drain(
          cutShort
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

  boolean running() {
    return phase == Phase.RUNNING;
  }

  boolean paused(Feed<K, V> feed) {
    return paused || (!pausedPartitions.isEmpty() && pausedPartitions.contains(feed.name));
  }

  void pause(boolean all) {
    paused = all;
  }

  void admit(Feed<K, V> feed) {
    feedsWithMore++;
    if (phase == Phase.RUNNING) {
      review(feed);
    } else {
      giveUp(feed);
    }
  }

  /** Starts nothing more on a feed, for good. */
  void giveUp(Feed<K, V> feed) {
    moves.cancel(feed);
    feed.cancelBackOff();
    holdUp(feed);
    review(feed);
  }

  /** For callers that are in the middle of something that a review could disturb. */
  void reviewLater(Feed<K, V> feed) {
    toReview.add(feed);
  }

  void review(Feed<K, V> feed) {
    if (phase == Phase.ENDED || feed.hold == Feed.Hold.RELEASED) {
      return;
    }
    boolean wanted = wanted(feed);
    if (feed.flowing && !wanted) {
      holdUp(feed);
    }
    if (!feed.flowing && feed.quiet()) {
      dispatcher.fallBack(feed);
      if (feed.hold == Feed.Hold.OWNED) {
        moves.advance(feed);
      } else {
        holdings.retire(feed);
      }
      wanted = wanted(feed);
    }
    // A stream returns nothing, so what it still holds need not keep its partition waiting.
    if (!feed.flowing && wanted && (feed.quiet() || (feed.lent == null && target.streams()))) {
      feed.flowing = true;
      feed.fetchFrom = feed.next;
    }
    if (feed.flowing) {
      dispatcher.offer(feed);
      fetcher.supply(feed);
    }
    ledger.touch(feed);
    boolean over =
        feed.hold == Feed.Hold.OWNED
            ? (feed.atStop() || (feed.failure != null && feed.moves.isEmpty()))
                && (feed.quiet() || target.streams())
            : feed.quiet();
    if (over != feed.over) {
      feed.over = over;
      feedsWithMore += over ? -1 : 1;
    }
  }

  private boolean wanted(Feed<K, V> feed) {
    return phase == Phase.RUNNING
        && feed.hold == Feed.Hold.OWNED
        && feed.located
        && feed.moves.isEmpty()
        && !paused(feed)
        && feed.failure == null
        && feed.backOff == null
        && feed.returnedTickets == 0;
  }

  private void holdUp(Feed<K, V> feed) {
    feed.flowing = false;
    fetcher.empty(feed);
    if (feed.lent != null) {
      dispatcher.recall();
    }
    target.withdraw(feed);
  }

  void backOff(Feed<K, V> feed, Duration wait) {
    holdUp(feed);
    if (phase == Phase.RUNNING && feed.hold == Feed.Hold.OWNED) {
      feed.backOff =
          clock.schedule(
              wait,
              () ->
                  whileRunning(
                      () -> {
                        feed.backOff = null;
                        review(feed);
                      }));
    }
  }

  /** Stops a partition, or the whole subscription if that is its policy. */
  void stop(Feed<K, V> feed, ReadFailedException why) {
    if (feed.failure == null || why.position().offset() < feed.failure.position().offset()) {
      feed.failure = why;
    }
    holdUp(feed);
    if (!feed.held() || phase == Phase.ENDED) {
      return;
    }
    feed.countFailures(-1, 0);
    ledger.report(feed);
    firstStop.complete(why);
    if (plan.onError.outcome() == OnError.Outcome.FAIL) {
      drain(why);
    } else {
      worker.execute(() -> LOG.error("{}", why.getMessage(), why.getCause()));
    }
  }

  void onUnreadable(Feed<K, V> feed, Fault fault) {
    var why = recovery.unreadable(feed.position(feed.fetchFrom.offset()), fault);
    if (fault.kind() == Fault.Kind.CLOSED
        || (fault.kind() == Fault.Kind.NOT_FOUND && plan.group == null)) {
      drain(why);
    } else {
      stop(feed, why);
    }
  }

  /** Something that reading cannot do without has failed. Losing a partition is told separately. */
  void onEssentialFailed(Throwable why) {
    if (!(why instanceof Fault fault && fault.kind() == Fault.Kind.FENCED)) {
      drain(why);
    }
  }

  private void afterSteps() {
    for (var feed = toReview.poll(); feed != null; feed = toReview.poll()) {
      review(feed);
    }
    if (phase == Phase.RUNNING) {
      dispatcher.dispatch();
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
      tick = clock.schedule(settings.commitInterval(), () -> whileRunning(this::onTick));
    }
  }

  private boolean readToEnd() {
    return plan.stopsAtEnd
        && feedsWithMore == 0
        && (groupEnd == null || outcome() != null || groupEnd.reached());
  }

  private void onTick() {
    tick = null;
    ledger.onTick();
    if (dispatcher.contended()) {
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
      holdings.feeds().forEach(this::giveUp);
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
      giveUp(feed);
    }
    target.close(why);
  }

  private void end(@Nullable Throwable outcome) {
    phase = Phase.ENDED;
    if (tick != null) {
      tick.cancel();
    }
    var why = outcome != null ? outcome : ended();
    holdings.close(why);
    firstStop.completeExceptionally(why);
  }

  Fault ended() {
    return new Fault(Fault.Kind.CLOSED, "The subscription has ended.");
  }
}
