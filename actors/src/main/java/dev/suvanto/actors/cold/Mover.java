package dev.suvanto.actors.cold;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Backoff;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.actors.stage.Throttle;
import dev.suvanto.persistence.cold.Move;
import dev.suvanto.persistence.cold.TieredStorage;
import dev.suvanto.persistence.log.HotSegment;
import dev.suvanto.persistence.storage.ColdUnavailableException;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The only writer of a node's cold directory. It moves one segment at a time, a step a message,
 * with the partitions taking turns, and between moves deletes what is of no more use. After a
 * failure it pauses and tries again. No partition ever waits for it.
 */
final class Mover implements Actor<Mover.Command> {
  sealed interface Command {
    record Due(PartitionId partition) implements Command {}

    record Offered(PartitionId partition, Optional<HotSegment.Held> segment) implements Command {}

    /** There is something to sweep. */
    record Loose() implements Command {}

    record Step() implements Command {}

    record Retry() implements Command {}

    record Look() implements Command {}

    record CheckDue() implements Command {}
  }

  private record Moving(PartitionId partition, Move move) {}

  private static final Logger LOG = LoggerFactory.getLogger(Mover.class);
  private static final long FIRST_PAUSE_MS = 100;

  private final Clock clock;
  private final TieredStorage storage;
  private final Movable partitions;
  private final Tally tally;
  private final Address<Command> self;
  private final Throttle throttle;
  private final Backoff backoff;
  private final Duration checkInterval;
  private final Set<PartitionId> due = new LinkedHashSet<>();
  private @Nullable Moving moving;
  private Cancellable pause = Cancellable.NOTHING;
  private Cancellable nextCheck = Cancellable.NOTHING;

  /** Whether neither a step nor an offer is on its way. */
  private boolean idle;

  /** Whether it pauses after a failure. */
  private boolean backingOff;

  private boolean stocked;
  private Optional<String> toldOutage = Optional.empty();

  Mover(
      Stage stage,
      TieredStorage storage,
      Movable partitions,
      ColdSettings settings,
      Tally tally,
      Address<Command> self) {
    this.storage = storage;
    this.partitions = partitions;
    this.tally = tally;
    this.self = self;
    clock = stage.clock();
    throttle = new Throttle(settings.maxBytesPerSecond());
    checkInterval = Duration.ofMillis(settings.checkIntervalMs());
    backoff = new Backoff(FIRST_PAUSE_MS, settings.checkIntervalMs());
    storage.whenLoose(() -> self.tell(new Command.Loose()));
    self.tell(new Command.Step());
    self.tell(new Command.CheckDue());
  }

  @Override
  public void receive(Command command) {
    if (command instanceof Command.Due it) {
      due.add(it.partition());
      wake();
    } else if (command instanceof Command.Loose) {
      wake();
    } else if (command instanceof Command.Offered it) {
      it.segment().ifPresent(held -> begin(it.partition(), held));
      stepAfter(Duration.ZERO);
    } else if (command instanceof Command.Step) {
      onStep();
    } else if (command instanceof Command.Retry) {
      retry();
    } else if (command instanceof Command.Look) {
      look();
    } else {
      nextCheck = clock.schedule(checkInterval, () -> self.tell(new Command.CheckDue()));
      look();
    }
  }

  @Override
  public void stopped() {
    pause.cancel();
    nextCheck.cancel();
    endMove();
  }

  private void wake() {
    if (idle) {
      idle = false;
      stepAfter(Duration.ZERO);
    }
  }

  private void retry() {
    if (backingOff) {
      backingOff = false;
      pause.cancel();
      stepAfter(Duration.ZERO);
    }
  }

  private void begin(PartitionId partition, HotSegment.Held segment) {
    moving = new Moving(partition, storage.move(partition.folder(), segment));
  }

  private void onStep() {
    try {
      if (!stocked) {
        storage.takeStock();
        stocked = true;
      }
      if (moving != null) {
        stepAfter(advance(moving.move()));
      } else if (storage.sweep()) {
        stepAfter(Duration.ZERO);
      } else {
        askNext();
      }
    } catch (IOException | RuntimeException e) {
      onFailed(e);
    }
  }

  private Duration advance(Move move) throws IOException {
    if (move.isOrphaned()) {
      endMove();
      return Duration.ZERO;
    }
    long startedMs = clock.monotonicMs();
    int bytes = move.step();
    if (move.isDone()) {
      endMove();
      backoff.reset();
      tally.moved(move.sizeBytes());
    }
    return throttle.pauseAfter(bytes, startedMs, clock.monotonicMs());
  }

  private void askNext() {
    var partition = due.stream().findFirst().orElse(null);
    if (partition == null) {
      idle = true;
      backoff.reset();
      tally.caughtUp();
      return;
    }
    due.remove(partition);
    partitions
        .nextToMove(partition)
        .whenComplete(
            (segment, refusal) ->
                self.tell(
                    new Command.Offered(partition, refusal == null ? segment : Optional.empty())));
  }

  private void endMove() {
    if (moving != null) {
      moving.move().close();
      due.add(moving.partition());
      moving = null;
    }
  }

  private void onFailed(Exception cause) {
    var failed = moving;
    endMove();
    if (failed != null && failed.move().isOrphaned()) {
      stepAfter(Duration.ZERO);
      return;
    }
    look();
    var trouble =
        "%s. Nothing is lost, writes go on, and it is tried again. The cause: %s"
            .formatted(
                failed == null
                    ? "Deleted segments could not be removed from cold storage"
                    : "A segment of " + failed.partition() + " could not move to cold storage",
                cause instanceof ColdUnavailableException ? cause.getMessage() : cause);
    if (tally.failed(trouble) && toldOutage.isEmpty()) {
      LOG.warn(trouble);
    }
    backingOff = true;
    pause =
        clock.schedule(Duration.ofMillis(backoff.nextMs()), () -> self.tell(new Command.Retry()));
  }

  /** Tells the log of each outage once, and of its end. */
  private void look() {
    Optional<String> outage = Optional.empty();
    try {
      storage.check();
    } catch (IOException e) {
      outage = Optional.of(String.valueOf(e.getMessage()));
    }
    if (!outage.equals(toldOutage)) {
      toldOutage = outage;
      outage.ifPresentOrElse(LOG::error, this::onBack);
    }
  }

  private void onBack() {
    LOG.warn("The cold directory is back.");
    retry();
  }

  private void stepAfter(Duration delay) {
    if (delay.isZero()) {
      self.tell(new Command.Step());
    } else {
      pause = clock.schedule(delay, () -> self.tell(new Command.Step()));
    }
  }
}
