package dev.suvanto.actors.transaction;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.journal.Machine;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.transaction.TransactionEvent.Completed;
import dev.suvanto.actors.transaction.TransactionEvent.Ended;
import dev.suvanto.actors.transaction.TransactionEvent.Enlisted;
import dev.suvanto.actors.transaction.TransactionEvent.Forgotten;
import dev.suvanto.actors.transaction.TransactionEvent.Replaced;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Who holds each transactional id, and what is decided. Knows nothing of actors or disks.
 *
 * <p>The journal has {@code memory} durability, and a ruling says when it must be forced. That is
 * whenever a power cut could otherwise undo a fence, hide a participant from the abort that it will
 * need, or take back the decision of a transaction with a {@code disk} participant. A native
 * producer stays enlisted, so one whose topics are all {@code memory} costs one unforced write for
 * each transaction. If a power cut takes those writes, the partitions know later epochs than the
 * coordinator does. That is why an eviction retires the whole producer id and not just an epoch.
 */
final class TransactionMachine implements Machine<Order, TransactionEvent, List<Ruling>> {
  static final int MAX_PARTICIPANTS = 100_000;

  private final Clock clock;
  private final int maxIds;
  private final Map<String, Holder> holders = new LinkedHashMap<>();

  TransactionMachine(Clock clock, int maxIds) {
    this.clock = clock;
    this.maxIds = maxIds;
  }

  @Override
  public List<Ruling> decide(List<Order> orders, Consumer<TransactionEvent> record) {
    var rulings = new ArrayList<Ruling>(orders.size());
    for (var order : orders) {
      rulings.add(
          order instanceof Order.ForId forId
              ? judge(forId, record)
              : new Ruling.Loaded(List.copyOf(holders.values())));
    }
    return rulings;
  }

  @Override
  public void apply(TransactionEvent event) {
    if (event instanceof Replaced replaced) {
      holders.put(replaced.holder().id(), replaced.holder());
    } else if (event instanceof Enlisted more) {
      holders.computeIfPresent(more.id(), (id, was) -> was.enlisting(more.added(), more.atMs()));
    } else if (event instanceof Ended end) {
      holders.computeIfPresent(
          end.id(),
          (id, was) -> was.ending(end.commit(), end.participants(), end.forced(), end.atMs()));
    } else if (event instanceof Completed completed) {
      holders.computeIfPresent(completed.id(), (id, was) -> was.completed());
    } else if (event instanceof Forgotten forgotten) {
      holders.remove(forgotten.id());
    }
  }

  @Override
  public List<TransactionEvent> summary() {
    return holders.values().stream().<TransactionEvent>map(Replaced::new).toList();
  }

  private Ruling judge(Order.ForId order, Consumer<TransactionEvent> record) {
    var verdict = verdictOn(order, holders.get(order.id()));
    verdict.event.ifPresent(record);
    return new Ruling.Judged(
        order.id(),
        Optional.ofNullable(holders.get(order.id())),
        verdict.refusal,
        verdict.event.isPresent(),
        verdict.event.filter(TransactionMachine::mustBeForced).isPresent());
  }

  private static boolean mustBeForced(TransactionEvent event) {
    return event instanceof Replaced
        || event instanceof Enlisted
        || (event instanceof Ended ended && ended.forced());
  }

  private Verdict verdictOn(Order.ForId order, @Nullable Holder holder) {
    if (order instanceof Order.Grant grant && grant.change() instanceof Petition.Register asked) {
      return register(asked, holder);
    }
    if (holder == null) {
      return Verdict.refuse(Refusals.unknown(order.id()));
    }
    if (order instanceof Order.Grant grant) {
      return grant(grant, holder);
    }
    if (order instanceof Order.Evict) {
      return evict(holder);
    }
    return Verdict.record(
        order instanceof Order.Complete ? new Completed(order.id()) : new Forgotten(order.id()));
  }

  private Verdict grant(Order.Grant grant, Holder holder) {
    if (grant.change() instanceof Petition.Enlist enlist) {
      return objection(holder, enlist.producer()).orElseGet(() -> enlist(enlist, holder));
    }
    if (grant.change() instanceof Petition.End end) {
      return holder.hasEnded(end.producer(), end.commit())
          ? Verdict.UNCHANGED
          : objection(holder, end.producer()).orElseGet(() -> end(end, grant.forced(), holder));
    }
    if (grant.change() instanceof Petition.Release release) {
      return holder.isCurrent(release.producer()) ? release(holder) : Verdict.UNCHANGED;
    }
    return evict(holder);
  }

  private Verdict register(Petition.Register asked, @Nullable Holder holder) {
    if (holder == null && holders.size() >= maxIds) {
      return Verdict.refuse(
          Refusals.tooMany(asked.id(), maxIds, "ids (suvanto.transactions.max-ids)"));
    }
    long previousId = asked.previousId().orElse(asked.freshId());
    if (holder != null) {
      long presentId = holder.producer().producerId();
      if (presentId == asked.freshId()) {
        return Verdict.UNCHANGED;
      }
      // The former id is that of a caller who never heard the answer to its last registration.
      if (asked.previousId().isPresent()
          && previousId != presentId
          && previousId != holder.formerId()) {
        return Verdict.refuse(Refusals.fenced(asked.id()));
      }
    }
    return Verdict.record(
        new Replaced(
            new Holder(
                asked.id(),
                new ProducerEpoch(asked.freshId(), (short) 0),
                previousId,
                asked.terms(),
                asked.home(),
                false,
                Participants.NONE,
                Optional.empty(),
                Optional.ofNullable(holder).flatMap(Holder::eviction),
                clock.nowMs())));
  }

  /** What stands against a request with this stamp, if anything does. */
  private Optional<Verdict> objection(Holder holder, ProducerEpoch stamp) {
    var present = holder.producer();
    if (stamp.producerId() != present.producerId()) {
      return Optional.of(Verdict.refuse(Refusals.fenced(holder.id())));
    }
    if (holder.retired()) {
      return Optional.of(Verdict.refuse(Refusals.evicted(holder)));
    }
    if (stamp.epoch() == present.epoch()) {
      return Optional.empty();
    }
    if (!holder.terms().isNative()) {
      return Optional.of(Verdict.refuse(Refusals.fenced(holder.id())));
    }
    return Optional.of(
        stamp.epoch() < present.epoch()
            ? Verdict.refuse(Refusals.over(holder.id()))
            : new Verdict(evict(holder).event, Optional.of(Refusals.forgotten(holder.id()))));
  }

  private Verdict enlist(Petition.Enlist enlist, Holder holder) {
    var added = enlist.participants().without(holder.enlisted());
    if (added.size() + holder.enlisted().size() > MAX_PARTICIPANTS) {
      return Verdict.refuse(
          Refusals.tooMany(holder.id(), MAX_PARTICIPANTS, "partitions and groups for a producer"));
    }
    return added.isEmpty()
        ? Verdict.UNCHANGED
        : Verdict.record(new Enlisted(holder.id(), added, clock.nowMs()));
  }

  private Verdict end(Petition.End end, boolean forced, Holder holder) {
    if (holder.terms().isNative() ? end.work().isEmpty() : holder.enlisted().isEmpty()) {
      return Verdict.refuse(Refusals.noneOpen(Fault.Kind.INVALID, holder.id()));
    }
    return Verdict.record(
        new Ended(holder.id(), end.commit(), participantsOf(end, holder), forced, clock.nowMs()));
  }

  /** Those who are to hear of an end. Nothing can be open where its producer is not enlisted. */
  static Participants participantsOf(Petition.End end, Holder holder) {
    var enlisted = holder.enlisted();
    return end.work().map(work -> work.participants().among(enlisted)).orElse(enlisted);
  }

  /** A named id is kept, or a producer that was fenced and has not noticed could take it back. */
  private Verdict release(Holder holder) {
    return Verdict.record(
        holder.terms().kind() == Terms.Kind.ANONYMOUS
            ? new Forgotten(holder.id())
            : new Replaced(holder.released(clock.nowMs())));
  }

  private Verdict evict(Holder holder) {
    return Verdict.record(new Replaced(holder.evicted(clock.nowMs())));
  }

  private record Verdict(Optional<TransactionEvent> event, Optional<Fault> refusal) {
    static final Verdict UNCHANGED = new Verdict(Optional.empty(), Optional.empty());

    static Verdict record(TransactionEvent event) {
      return new Verdict(Optional.of(event), Optional.empty());
    }

    static Verdict refuse(Fault why) {
      return new Verdict(Optional.empty(), Optional.of(why));
    }
  }
}
