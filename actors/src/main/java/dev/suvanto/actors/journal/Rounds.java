package dev.suvanto.actors.journal;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.stage.Ref;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Stands before a coordinator. It gathers the commands that arrive during one write into the next
 * round, so they share a force and Pekko's stash holds one message at most. When a life ends it
 * fails the round in flight, backs off, and starts another life once there is work for it.
 */
final class Rounds<C, E, R> implements Actor<Rounds.Command<C, R>> {
  private static final int MAX_ROUND_COMMANDS = 4096;

  sealed interface Command<C, R> {}

  record Submit<C, R>(C command) implements Command<C, R> {}

  record Finish<C, R>(CompletableFuture<Void> replyTo) implements Command<C, R> {}

  private record Decided<C, R>(long life, R result) implements Command<C, R> {}

  private record Ended<C, R>(long life, Fault fault) implements Command<C, R> {}

  private record Rested<C, R>() implements Command<C, R> {}

  private final Address<Command<C, R>> self;
  private final Clock clock;
  private final Carrier carrier;
  private final Coordinator<C, E, R> coordinator;
  private final Queue<C> writes = new ArrayDeque<>();
  private final Queue<C> reads = new ArrayDeque<>();

  private List<C> inFlight = List.of();
  private boolean readsNext;
  private long life;
  private @Nullable Ref<List<C>> entity;
  private @Nullable Cancellable rest;
  private Duration backoff;
  private @Nullable CompletableFuture<Void> finished;

  Rounds(
      Address<Command<C, R>> self, Clock clock, Carrier carrier, Coordinator<C, E, R> coordinator) {
    this.self = self;
    this.clock = clock;
    this.carrier = carrier;
    this.coordinator = coordinator;
    backoff = coordinator.settings().minBackoff();
  }

  @Override
  public void receive(Command<C, R> command) {
    if (command instanceof Submit<C, R> submit) {
      onSubmit(submit.command());
    } else if (command instanceof Decided<C, R> decided && decided.life() == life) {
      onDecided(decided.result());
    } else if (command instanceof Ended<C, R> ended && ended.life() == life) {
      onEnded(ended.fault());
    } else if (command instanceof Rested<C, R>) {
      rest = null;
    } else if (command instanceof Finish<C, R> finish) {
      finished = finish.replyTo();
    }
    if (finished == null) {
      startRound();
    } else if (inFlight.isEmpty()) {
      finish(finished);
    }
  }

  @Override
  public void stopped() {
    if (rest != null) {
      rest.cancel();
    }
    endLife();
    if (finished != null) {
      finished.complete(null);
    }
  }

  private void finish(CompletableFuture<Void> replyTo) {
    var fault = new Fault(Fault.Kind.CLOSED, "The engine is closed.");
    for (var waiting : List.of(writes, reads)) {
      if (!waiting.isEmpty()) {
        coordinator.outcomes().tell(new Outcome.Failed<>(List.copyOf(waiting), fault));
        waiting.clear();
      }
    }
    endLife().thenRun(() -> replyTo.complete(null));
  }

  private void onSubmit(C command) {
    int limit = coordinator.settings().maxWaitingCommands();
    if (writes.size() + reads.size() < limit) {
      (coordinator.rules().onlyReads(command) ? reads : writes).add(command);
      return;
    }
    var fault =
        new Fault(
            Fault.Kind.UNAVAILABLE,
            "The coordinator on %s has %d requests waiting for its disk, so this one was refused. Try again, or raise suvanto.coordinators.max-waiting-commands."
                .formatted(coordinator.partition(), limit));
    coordinator.outcomes().tell(new Outcome.Failed<>(List.of(command), fault));
  }

  private void onDecided(R result) {
    inFlight = List.of();
    backoff = coordinator.settings().minBackoff();
    coordinator.outcomes().tell(new Outcome.Decided<>(result));
  }

  private void onEnded(Fault fault) {
    endLife();
    coordinator.outcomes().tell(new Outcome.Failed<>(inFlight, fault));
    inFlight = List.of();
    rest = clock.schedule(backoff, () -> self.tell(new Rested<>()));
    backoff =
        Collections.min(List.of(backoff.multipliedBy(2), coordinator.settings().maxBackoff()));
  }

  private void startRound() {
    if (!inFlight.isEmpty() || rest != null || (writes.isEmpty() && reads.isEmpty())) {
      return;
    }
    boolean reading = writes.isEmpty() || (readsNext && !reads.isEmpty());
    readsNext = !reading;
    var waiting = reading ? reads : writes;
    var round = new ArrayList<C>();
    while (!waiting.isEmpty() && round.size() < MAX_ROUND_COMMANDS) {
      round.add(waiting.remove());
    }
    inFlight = round;
    if (entity == null) {
      entity = carrier.start(newLife(life));
    }
    entity.tell(round);
  }

  private Life<C, E, R> newLife(long number) {
    var partition = coordinator.partition();
    var journal =
        new Journal(
            coordinator.partitions(),
            partition,
            coordinator.inOffice(),
            clock,
            coordinator.settings().snapshotAfterBytes());
    return new Life<>(
        "coordinator-" + partition,
        coordinator.rules(),
        journal,
        result -> forceIfNeeded(journal, new Decided<>(number, result)),
        fault -> self.tell(new Ended<>(number, fault)));
  }

  /** Called on any thread. */
  private void forceIfNeeded(Journal journal, Decided<C, R> decided) {
    if (!coordinator.rules().mustForce(decided.result())) {
      self.tell(decided);
      return;
    }
    journal
        .force()
        .whenComplete(
            (forced, failure) ->
                self.tell(
                    failure == null ? decided : new Ended<>(decided.life(), unforced(failure))));
  }

  private Fault unforced(Throwable failure) {
    return new Fault(
        Fault.Kind.OUTCOME_UNKNOWN,
        "Journal %s has the change, but may not have it on disk. %s"
            .formatted(coordinator.partition(), Fault.of(failure).getMessage()));
  }

  private CompletionStage<Void> endLife() {
    life++;
    var last = entity;
    entity = null;
    return last == null ? CompletableFuture.completedStage(null) : last.stop();
  }
}
