package dev.suvanto.actors.journal;

import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.PekkoStage;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.actors.stage.Stage;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.actor.typed.ActorSystem;

/** Runs event-sourced coordinators. Both ways of doing so write and read the very same journal. */
public final class Coordinators {
  private final Stage stage;
  private final Carrier carrier;

  private Coordinators(Stage stage, Carrier carrier) {
    this.stage = stage;
    this.carrier = carrier;
  }

  /** On Pekko Persistence, through plugins that only coordinators use. */
  public static Coordinators onPekko(ActorSystem<?> system, PekkoStage stage) {
    return new Coordinators(stage, new PekkoCarrier(system, stage));
  }

  /** With no Pekko, so that a seeded simulation can choose every step. */
  public static Coordinators direct(Stage stage) {
    return new Coordinators(stage, new DirectCarrier(stage));
  }

  /**
   * Starts a coordinator, which reads its journal when the first command comes. Commands that write
   * are decided in the order in which they arrive. A stop lets the round in flight finish, and
   * fails the commands behind it with {@code CLOSED}.
   */
  public <C, E, R> Ref<C> spawn(Coordinator<C, E, R> coordinator) {
    Ref<Rounds.Command<C, R>> rounds =
        stage.spawn(
            "rounds-" + coordinator.partition(),
            Lane.ENGINE,
            self -> new Rounds<>(self, stage.clock(), carrier, coordinator));
    return new Ref<>() {
      @Override
      public void tell(C command) {
        rounds.tell(new Rounds.Submit<>(command));
      }

      @Override
      public CompletionStage<Void> stop() {
        var finished = new CompletableFuture<Void>();
        rounds.tell(new Rounds.Finish<>(finished));
        return finished.thenCompose(done -> rounds.stop());
      }
    };
  }
}
