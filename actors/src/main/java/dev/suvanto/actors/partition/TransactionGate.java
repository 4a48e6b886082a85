package dev.suvanto.actors.partition;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.Command.Append;
import dev.suvanto.actors.replication.Turn;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Alarm;
import dev.suvanto.persistence.batch.Marker;
import dev.suvanto.persistence.log.OpenTransaction;
import dev.suvanto.persistence.storage.DiskFullException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A leader's dealings with the transaction coordinators. No transaction begins in the log without
 * their word, and none stays open once they have ended or forgotten it: either would hold committed
 * readers up for ever.
 *
 * <p>A producer's appends wait here, in order, while its coordinator is asked. A marker that
 * arrives meanwhile makes the answer worthless, so they then start again. The one timer is set only
 * while a transaction is open.
 */
final class TransactionGate {
  private static final Logger LOG = LoggerFactory.getLogger(TransactionGate.class);

  /** A transaction that two reviews in a row find open is asked about. */
  private static final long REVIEW_MS = 2_500;

  /** How long a new leader's readers wait to hear of the transactions that it found open. */
  private static final long RECOVERY_MS = 1_000;

  /** The leader, as its gate sees it. */
  interface Owner {
    /** Writes a marker that nobody waits for. */
    void settle(Marker marker) throws IOException;

    /** Readers need wait for the coordinators no longer. */
    void recovered();
  }

  private final Replica replica;
  private final Owner owner;
  private final Address<Command.Request> again;
  private final Alarm alarm;

  /** By producer. The senders' own windows bound it. */
  private final Map<Long, List<Append>> waiting = new LinkedHashMap<>();

  private final Set<OpenTransaction> askedAbout = new HashSet<>();
  private final Set<OpenTransaction> recovering;
  private long reviewedOffset;
  private @Nullable Append admitted;
  private boolean dismissed;

  /** {@code again} serves, there and then, an append that has had to wait. */
  TransactionGate(Replica replica, Owner owner, Address<Command.Request> again) {
    this.replica = replica;
    this.owner = owner;
    this.again = again;
    alarm = new Alarm(replica.host().stage().clock(), () -> later(this::review));
    reviewedOffset = replica.log().endOffset();
    recovering = new HashSet<>(replica.log().transactions().open());
    if (isRecovering()) {
      replica.log().transactions().open().forEach(this::settle);
      alarm.ringWithin(RECOVERY_MS);
    }
  }

  /** Whether a transaction that was open when this leader took over may be about to end. */
  boolean isRecovering() {
    return !recovering.isEmpty();
  }

  /** Keeps the append if an earlier one of its producer is waiting. */
  boolean queues(Append append) {
    var queue = waiting.isEmpty() ? null : waiting.get(append.batch().producerId());
    return queue != null && queue.add(append);
  }

  /** Whether the append may begin a transaction now. If not, it is kept while that is found out. */
  boolean admits(Append append) {
    if (append.equals(admitted) || isAdmittedAtOnce(append)) {
      alarm.ringWithin(REVIEW_MS);
      return true;
    }
    return false;
  }

  /** A coordinator on this node may answer there and then. Otherwise the append is kept. */
  private boolean isAdmittedAtOnce(Append append) {
    long producerId = append.batch().producerId();
    short epoch = append.batch().producerEpoch();
    var verdict =
        ask(authority -> authority.admit(replica.id(), producerId, epoch)).toCompletableFuture();
    if (verdict.isDone() && !verdict.isCompletedExceptionally()) {
      return true;
    }
    var queue = keep(append);
    var unused =
        verdict.whenComplete((done, failure) -> later(() -> onVerdict(producerId, queue, failure)));
    return false;
  }

  /** Keeps the append until its producer's earlier transaction has ended. */
  void holdBehind(OpenTransaction earlier, Append append) {
    keep(append);
    settle(earlier);
  }

  /** A marker of this producer has been dealt with. */
  void marked(long producerId) {
    var queue = waiting.remove(producerId);
    if (queue != null) {
      queue.forEach(again::tell);
    }
  }

  /** Asks how the transaction has ended, if it has, and writes its marker. */
  void settle(OpenTransaction open) {
    if (askedAbout.add(open)) {
      var unused =
          ask(authority -> authority.outcome(replica.id(), open.producerId(), open.producerEpoch()))
              .exceptionally(failure -> Optional.empty())
              .thenAccept(outcome -> later(() -> onOutcome(open, outcome)));
    }
  }

  /** Gives up the appends that are still waiting. */
  List<Append> dismiss() {
    dismissed = true;
    alarm.clear();
    var unanswered = waiting.values().stream().flatMap(List::stream).toList();
    waiting.clear();
    return unanswered;
  }

  Fault unfinished(OpenTransaction earlier) {
    return new Fault(
        Fault.Kind.UNAVAILABLE,
        "Partition %s has yet to hear how the earlier transaction of producer %d ended. Nothing was changed. Try again."
            .formatted(replica.id(), earlier.producerId()));
  }

  private List<Append> keep(Append append) {
    var queue = new ArrayList<>(List.of(append));
    waiting.put(append.batch().producerId(), queue);
    return queue;
  }

  private void onVerdict(long producerId, List<Append> queue, @Nullable Throwable failure) {
    if (waiting.get(producerId) != queue) {
      return;
    }
    waiting.remove(producerId);
    if (failure != null) {
      refuse(queue, Fault.of(failure));
      return;
    }
    admitted = queue.get(0);
    queue.forEach(again::tell);
    admitted = null;
  }

  private void onOutcome(OpenTransaction asked, Optional<Marker> outcome) throws IOException {
    askedAbout.remove(asked);
    if (outcome.isPresent() && isOpen(asked)) {
      try {
        owner.settle(outcome.get());
      } catch (Fault | DiskFullException e) {
        LOG.debug("Partition {} will try again to end {}", replica.id(), asked, e);
      }
    }
    var queue = isOpen(asked) ? waiting.remove(asked.producerId()) : null;
    if (queue != null) {
      refuse(queue, unfinished(asked));
    }
    if (recovering.remove(asked) && recovering.isEmpty()) {
      owner.recovered();
    }
  }

  /** The fault is for the first append's epoch. Any other gets an answer of its own. */
  private void refuse(List<Append> queue, Fault fault) {
    short epoch = queue.get(0).batch().producerEpoch();
    for (var append : queue) {
      if (append.batch().producerEpoch() == epoch) {
        append.refuse(fault);
      } else {
        again.tell(append);
      }
    }
  }

  private void review() {
    alarm.clear();
    if (isRecovering()) {
      recovering.clear();
      owner.recovered();
    }
    for (var open : replica.log().transactions().open()) {
      alarm.ringWithin(REVIEW_MS);
      if (open.firstOffset() < reviewedOffset) {
        settle(open);
      }
    }
    reviewedOffset = replica.log().endOffset();
  }

  private boolean isOpen(OpenTransaction transaction) {
    return transaction.equals(replica.log().transactions().openOf(transaction.producerId()));
  }

  private <T> CompletionStage<T> ask(Function<TransactionAuthority, CompletionStage<T>> question) {
    return replica.host().authority().thenCompose(question);
  }

  private void later(Turn turn) {
    replica.later(
        () -> {
          if (!dismissed) {
            turn.take();
          }
        });
  }
}
