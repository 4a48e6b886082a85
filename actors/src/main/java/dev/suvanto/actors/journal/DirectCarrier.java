package dev.suvanto.actors.journal;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.actors.stage.Stage;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Takes the steps that Pekko Persistence would take, on nothing but a stage. */
record DirectCarrier(Stage stage) implements Carrier {
  @Override
  public <C, E, R> Ref<List<C>> start(Life<C, E, R> life) {
    return stage.spawn(life.name(), Lane.ENGINE, self -> new Entity<>(stage, life));
  }

  private static final class Entity<C, E, R> implements Actor<List<C>> {
    private final Stage stage;
    private final Life<C, E, R> life;
    private final CompletionStage<Ledger<C, E, R>> recovered;

    Entity(Stage stage, Life<C, E, R> life) {
      this.stage = stage;
      this.life = life;
      recovered =
          life.journal()
              .recover()
              .thenApplyAsync(history -> restore(life, history), stage.executor(Lane.ENGINE));
    }

    private static <C, E, R> Ledger<C, E, R> restore(Life<C, E, R> life, History history) {
      var ledger = life.newLedger();
      history.snapshot().ifPresent(snapshot -> life.catchUp(ledger, snapshot));
      history.changes().forEach(change -> life.catchUp(ledger, change));
      return ledger;
    }

    @Override
    public void receive(List<C> commands) {
      recovered
          .thenCompose(ledger -> run(ledger, commands))
          .whenComplete(
              (result, failure) -> {
                if (failure == null) {
                  life.decided().tell(result);
                } else {
                  life.ended().tell(Fault.of(failure));
                }
              });
    }

    private CompletionStage<R> run(Ledger<C, E, R> ledger, List<C> commands) {
      var decision = ledger.decide(commands);
      return decision
          .change()
          .map(change -> persist(ledger, change))
          .orElseGet(() -> CompletableFuture.completedStage(null))
          .thenApply(durable -> decision.result());
    }

    private CompletionStage<Void> persist(Ledger<C, E, R> ledger, Entry change) {
      var journal = life.journal();
      boolean snapshots = journal.wantsSnapshot();
      var durable = journal.append(change);
      // The change is durable whatever becomes of the snapshot.
      return snapshots
          ? durable.thenComposeAsync(
              done -> journal.snapshot(ledger.snapshot()).exceptionally(failure -> null),
              stage.executor(Lane.ENGINE))
          : durable;
    }
  }
}
