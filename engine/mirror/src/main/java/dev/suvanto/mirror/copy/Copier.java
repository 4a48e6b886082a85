package dev.suvanto.mirror.copy;

import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.SuvantoException;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.Failures;
import java.time.Duration;
import java.util.HashMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies on the calling thread, from the progress that is stored, until it stops or fails. */
public final class Copier {
  private static final Logger LOG = LoggerFactory.getLogger(Copier.class);
  private static final long TRANSACTION_BYTES = 8 << 20;

  /** Bounds how late a copier with nothing to read notices a request. */
  private static final Duration IDLE_WAIT = Duration.ofMillis(100);

  /** Who runs a copier. It is called on the copier's thread. */
  public interface Owner {
    boolean isStopping();

    /** Takes the wish, if there is one, to be told once the source's present ends are reached. */
    @Nullable CompletableFuture<Void> takeGoal();

    /** After each commit, and each look at the source. */
    void progressed(long records, int partitions, long lag);

    /** After each look at the source has been reported. */
    void refreshed();
  }

  private final Order order;
  private final MirrorSettings settings;
  private final Owner owner;
  private final Source source;
  private final Target target;
  private final Ledger ledger;
  private final Lanes lanes;
  private final GroupPositions groups;
  private final Clock clock;

  private Copier(Order order, Owner owner, Source source, Target target, Ledger ledger) {
    this.order = order;
    this.owner = owner;
    this.source = source;
    this.target = target;
    this.ledger = ledger;
    settings = MirrorSettings.of(target.engine().config());
    lanes = new Lanes(order, source, target, ledger);
    groups = new GroupPositions(order, source, target, ledger, lanes);
    clock = target.engine().stage().clock();
  }

  /**
   * Fences every earlier copier of this name, and copies.
   *
   * @throws SuvantoException a refusal that is {@code UNAVAILABLE} or {@code FENCED}, or an unknown
   *     outcome, if another run may get further
   */
  public static void run(EngineContext engine, Order order, Owner owner) {
    var target = new Target(engine);
    var timeout = MirrorSettings.of(engine.config()).requestTimeout();
    try (var source = new Source(order, timeout, engine.stage().clock(), owner::isStopping);
        var ledger = new Ledger(target, order)) {
      ledger.load();
      new Copier(order, owner, source, target, ledger).copy();
    } catch (CancellationException e) {
      LOG.debug("{} stopped while it waited for its source", order);
    } catch (KafkaException e) {
      throw Source.explain(order, e);
    } catch (RuntimeException e) {
      throw passingIfItMay(Failures.translate(e));
    }
  }

  /** An aborted transaction, a full disk or a copy that was just deleted needs only another run. */
  private static SuvantoException passingIfItMay(SuvantoException failure) {
    if (failure instanceof RefusedException refused) {
      return switch (refused.reason()) {
        case CONFLICT, NOT_FOUND, ALREADY_EXISTS, BUFFER_FULL, DISK_FULL ->
            new RefusedException(Reason.UNAVAILABLE, String.valueOf(refused.getMessage()), refused);
        default -> refused;
      };
    }
    return failure;
  }

  private void copy() {
    var ends = new HashMap<Lane, Long>();
    CompletableFuture<Void> goal = null;
    long refreshAtMs = Long.MIN_VALUE;
    while (!owner.isStopping()) {
      var wish = goal == null ? owner.takeGoal() : null;
      if (wish != null || clock.monotonicMs() >= refreshAtMs) {
        lanes.refresh();
        groups.carry();
        report(0);
        owner.refreshed();
        refreshAtMs = clock.monotonicMs() + settings.refreshInterval().toMillis();
        ends.keySet().removeIf(lane -> !lanes.has(lane));
      }
      if (wish != null) {
        goal = wish;
        lanes.all().forEach(lane -> ends.put(lane, lane.sourceEnd));
      }
      ends.entrySet().removeIf(end -> end.getKey().position() >= end.getValue());
      if (goal != null && ends.isEmpty()) {
        groups.carry();
        goal.complete(null);
        goal = null;
      } else if (lanes.all().isEmpty()) {
        LockSupport.parkNanos(IDLE_WAIT.toNanos());
      } else {
        ship();
      }
    }
  }

  private void ship() {
    var shipment = new Shipment(target);
    var shapes = new MissingShapes(source, target);
    long records = 0;
    long mostBytes =
        Math.min(TRANSACTION_BYTES, target.engine().producer().buffer().maxBurstBytes());
    var polled = poll(IDLE_WAIT, shipment);
    long dueMs = clock.monotonicMs() + settings.commitInterval().toMillis();
    while (true) {
      polled.nextOffsets().forEach((partition, next) -> shipment.reach(lanes.of(partition), next));
      for (var partition : polled.partitions()) {
        var lane = lanes.of(partition);
        shipment.add(lane, polled.records(partition));
        if (lane.hasShapes) {
          shapes.note(polled.records(partition));
        }
      }
      records += polled.count();
      long leftMs = dueMs - clock.monotonicMs();
      if (shipment.lanes().isEmpty()) {
        return;
      } else if (leftMs <= 0 || shipment.bytes() >= mostBytes || owner.isStopping()) {
        break;
      }
      polled = poll(Duration.ofMillis(Math.min(leftMs, IDLE_WAIT.toMillis())), shipment);
    }
    lanes.checkSameTopics(shipment.lanes());
    shapes.bring();
    ledger.commit(shipment::writeTo);
    for (var lane : shipment.lanes()) {
      long behind = source.consumer.currentLag(lane.source).orElse(0);
      lane.sourceEnd = Math.max(lane.sourceEnd, lane.position() + behind);
    }
    report(records);
  }

  private ConsumerRecords<byte[], byte[]> poll(Duration most, Shipment shipment) {
    try {
      return source.consumer.poll(most);
    } catch (OffsetOutOfRangeException e) {
      var lost = e.offsetOutOfRangePartitions();
      lanes.checkSameTopics(lost.keySet().stream().map(lanes::of).toList());
      source
          .offsets(lost.keySet(), OffsetSpec.earliest())
          .forEach(
              (partition, start) ->
                  skip(lanes.of(partition), lost.getOrDefault(partition, start), start, shipment));
      return ConsumerRecords.empty();
    }
  }

  private void skip(Lane lane, long position, long start, Shipment shipment) {
    if (position >= start) {
      throw new SuvantoException(
          "%s at the source has lost records that were already copied: its log was cut before offset %s. The copy is unchanged. %s"
              .formatted(lane.source, position, Lanes.startAfresh(lane.source.topic())));
    }
    var loss =
        "%s cannot be resumed at offset %s: the source's retention has deleted everything before %s."
            .formatted(lane.source, position, start);
    if (!order.skipDeleted()) {
      throw new SuvantoException(
          loss + " The copy is unchanged. To accept the gap, run the mirror with skip-deleted.");
    }
    LOG.warn("Mirror '{}': {} It goes on from there", order.name(), loss);
    source.consumer.seek(lane.source, start);
    shipment.reach(lane, new OffsetAndMetadata(start));
  }

  private void report(long records) {
    owner.progressed(records, lanes.all().size(), lanes.all().stream().mapToLong(Lane::lag).sum());
  }
}
