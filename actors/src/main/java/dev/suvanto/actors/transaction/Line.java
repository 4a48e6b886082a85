package dev.suvanto.actors.transaction;

import static java.util.Objects.requireNonNull;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.routing.Reply;
import dev.suvanto.actors.stage.Alarm;
import dev.suvanto.actors.stage.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One transactional id at its desk. It takes one change at a time through these steps, each durable
 * before the next: the records, the decision, the markers. So nothing overtakes a decision, and a
 * new coordinator needs only to repeat the markers of the last one.
 */
final class Line {
  /** How long a request waits for markers. A commit is certain by then, and is answered. */
  private static final long PATIENCE_MS = 5_000;

  /** A busy producer's next decision implies the last one's completion, which saves a write. */
  private static final long COMPLETION_DELAY_MS = 1_000;

  private static final long PAUSE_AFTER_FAILURE_MS = 1_000;
  private static final int MAX_WAITING = 64;

  private enum Step {
    IDLE,
    FORCING,
    DECIDING,
    ANNOUNCING
  }

  private record Request(Petition.Change change, Reply<Word> reply, long dueMs) {}

  final String id;
  private final Desk desk;
  private final Clock clock;
  private final Alarm alarm;
  private final Watch watch;
  private final Deque<Request> waiting = new ArrayDeque<>();
  private Step step = Step.IDLE;
  private @Nullable Request current;
  private @Nullable Holder holder;

  /** Whether every participant has stored the holder's last decision. */
  private boolean announced;

  private long completionDueMs;

  /** Until then the line gives no order of its own. */
  private long restsUntilMs;

  Line(String id, Desk desk, Parts parts) {
    this.id = id;
    this.desk = desk;
    clock = parts.stage().clock();
    watch = new Watch(clock, parts.passes());
    alarm = new Alarm(clock, () -> desk.later(this::onAlarm));
    restsUntilMs = clock.monotonicMs();
  }

  Optional<Holder> holder() {
    return Optional.ofNullable(holder);
  }

  /** The decision that some participant may still be waiting for. */
  Optional<Ending> unannounced() {
    return holder().flatMap(Holder::ending).filter(ending -> !announced);
  }

  void ask(Petition.Change change, Reply<Word> reply) {
    if (waiting.size() >= MAX_WAITING) {
      reply.failed(Refusals.busy(id));
      return;
    }
    waiting.add(new Request(change, reply, clock.monotonicMs() + PATIENCE_MS));
    advance();
  }

  /** The open transaction. One that is known to begin now is timed from now. */
  Opening opening(boolean begins) {
    var open = watch.open(begins);
    setAlarm();
    return open;
  }

  Optional<TransactionStatus> status() {
    return holder().flatMap(known -> watch.status(known, unannounced()));
  }

  /** Takes what a recovery found. */
  void loaded(@Nullable Holder stored) {
    if (!Objects.equals(stored, holder)) {
      adopt(stored);
    }
    if (stored != null && !stored.enlisted().isEmpty() && !stored.terms().isNative()) {
      opening(false).add(stored.enlisted());
    } else if (stored != null && !stored.enlisted().isEmpty()) {
      opening(false);
    }
  }

  void judged(Ruling.Judged ruling) {
    var request = current;
    step = Step.IDLE;
    if (ruling.recorded()) {
      adopt(ruling.holder().orElse(null));
    }
    if (request != null && ruling.refusal().isPresent()) {
      deny(ruling.refusal().get());
    } else if (request != null) {
      if (request.change instanceof Petition.Enlist enlist) {
        opening(true).add(enlist.participants());
      }
      if (!ruling.recorded()) {
        current = new Request(request.change, desk.confirmed(request.reply), request.dueMs);
      }
    }
    advance();
  }

  /** The order in hand may or may not have been stored, as the fault says. */
  void failed(Fault fault) {
    step = Step.IDLE;
    restsUntilMs = clock.monotonicMs() + PAUSE_AFTER_FAILURE_MS;
    refuseCurrent(fault);
  }

  /** Turns away all who wait. One whose order is with the journal hears from {@link #failed}. */
  void dismiss(Fault why) {
    alarm.clear();
    watch.withdrawPass();
    if (step == Step.FORCING) {
      refuseCurrent(why);
    } else if (isDecided()) {
      giveUpWaiting(why);
    }
    waiting.forEach(request -> request.reply.failed(why));
    waiting.clear();
  }

  /** Takes the next step, if it is free to. */
  void advance() {
    if (step == Step.IDLE && desk.isReady()) {
      unannounced().ifPresentOrElse(this::announce, this::takeNext);
    }
    if (step == Step.IDLE && holder == null && current == null && waiting.isEmpty()) {
      alarm.clear();
      desk.drop(this);
    } else if (desk.isOpen()) {
      setAlarm();
    }
  }

  private void adopt(@Nullable Holder next) {
    var last = holder;
    holder = next;
    announced = false;
    completionDueMs = clock.monotonicMs() + COMPLETION_DELAY_MS;
    desk.index(this, last, next);
    watch.follow(last, next);
  }

  private void announce(Ending ending) {
    step = Step.ANNOUNCING;
    var told = holder;
    desk.after(
        desk.messenger.announce(ending),
        failure -> {
          step = Step.IDLE;
          announced = Objects.equals(told, holder);
          advance();
        });
  }

  private void takeNext() {
    answerCurrent();
    var known = holder;
    boolean rested = clock.monotonicMs() >= restsUntilMs;
    if (known != null && rested && msToEviction(known) <= 0) {
      order(new Order.Evict(id));
    } else if (!waiting.isEmpty()) {
      current = waiting.remove();
      begin(current.change, known);
    } else if (known != null && rested && msToTidying(known) <= 0) {
      order(known.ending().isPresent() ? new Order.Complete(id) : new Order.Forget(id));
    }
  }

  private void begin(Petition.Change change, @Nullable Holder known) {
    if (change instanceof Petition.Abort && watch.opening().isEmpty()) {
      deny(Refusals.noneOpen(Fault.Kind.NOT_FOUND, id));
      desk.later(this::advance);
      return;
    }
    if (!(change instanceof Petition.End end) || known == null) {
      order(new Order.Grant(change, false));
      return;
    }
    var participants = TransactionMachine.participantsOf(end, known);
    // Kafka's producers keep their epoch, so without its marker an aborted transaction would become
    // part of the next.
    boolean mustLast = !end.commit() && !known.terms().isNative();
    var grant = new Order.Grant(end, mustLast || desk.messenger.anyOnDisk(participants));
    if (!grant.forced() || !end.commit() || !known.isCurrent(end.producer())) {
      order(grant);
      return;
    }
    step = Step.FORCING;
    desk.after(
        desk.messenger.force(participants, end.work().map(Work::written).orElse(Map.of())),
        failure -> {
          if (failure.isEmpty()) {
            order(grant);
          } else {
            step = Step.IDLE;
            deny(Refusals.notDurable(id, failure.get()));
            advance();
          }
        });
  }

  private void order(Order.ForId order) {
    step = Step.DECIDING;
    desk.submit(order);
  }

  private void answerCurrent() {
    var request = current;
    current = null;
    if (request != null) {
      request.reply.last(
          request.change instanceof Petition.Register register
              ? new Word.Registered(new ProducerEpoch(register.freshId(), (short) 0))
              : Word.DONE);
    }
  }

  /** Refuses for a reason that a replaced desk could be wrong about. */
  private void deny(Fault why) {
    desk.confirmed(requireNonNull(current).reply).failed(why);
    current = null;
  }

  private void refuseCurrent(Fault why) {
    var request = current;
    current = null;
    if (request != null) {
      request.reply.failed(why);
    }
  }

  /** A registration promises that its predecessor is gone everywhere, so it has to ask again. */
  private void giveUpWaiting(Fault why) {
    if (current != null && current.change instanceof Petition.Register) {
      refuseCurrent(why);
    } else {
      answerCurrent();
    }
  }

  /** Whether the request in hand has been granted, and only waits for markers. */
  private boolean isDecided() {
    return current != null && (step == Step.IDLE || step == Step.ANNOUNCING);
  }

  private long msToEviction(Holder known) {
    var open = watch.opening().orElse(null);
    if (open == null) {
      return Long.MAX_VALUE;
    }
    return desk.hasDied(known) || desk.isOutOfReach(known)
        ? 0
        : known.terms().timeoutMs() - (clock.monotonicMs() - open.sinceMs);
  }

  /** Until the last decision is to be recorded as complete or, after that, the id forgotten. */
  private long msToTidying(Holder known) {
    if (known.ending().isPresent()) {
      return completionDueMs - clock.monotonicMs();
    }
    if (watch.opening().isPresent()) {
      return Long.MAX_VALUE;
    }
    return known.terms().kind() == Terms.Kind.ANONYMOUS && desk.hasDied(known)
        ? 0
        : desk.settings().idExpiryMs() - (clock.nowMs() - known.changedMs());
  }

  /** Sets the alarm for the first thing that time alone will bring about. */
  private void setAlarm() {
    long nowMs = clock.monotonicMs();
    var first = isDecided() ? current : waiting.peek();
    if (first != null) {
      alarm.ringWithin(first.dueMs - nowMs);
    }
    var known = holder;
    if (known != null && step == Step.IDLE && desk.isReady()) {
      long dueInMs = Math.min(msToEviction(known), msToTidying(known));
      alarm.ringWithin(Math.max(dueInMs, restsUntilMs - nowMs));
    }
  }

  private void onAlarm() {
    alarm.clear();
    long nowMs = clock.monotonicMs();
    if (isDecided() && requireNonNull(current).dueMs <= nowMs) {
      giveUpWaiting(Refusals.busy(id));
    }
    while (!waiting.isEmpty() && waiting.element().dueMs <= nowMs) {
      var late = waiting.remove();
      if (late.change instanceof Petition.End end
          && step == Step.ANNOUNCING
          && holder().filter(known -> known.hasEnded(end.producer(), end.commit())).isPresent()) {
        desk.confirmed(late.reply).last(Word.DONE);
      } else {
        late.reply.failed(Refusals.busy(id));
      }
    }
    advance();
  }
}
