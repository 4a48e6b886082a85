package dev.suvanto.actors.journal;

import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.PekkoStage;
import dev.suvanto.actors.stage.Ref;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** Runs each life as a {@link PersistentEntity}. */
record PekkoCarrier(ActorSystem<?> system, PekkoStage stage) implements Carrier {
  @Override
  public <C, E, R> Ref<List<C>> start(Life<C, E, R> life) {
    var journals = OpenJournals.of(system.classicSystem());
    var id = journals.open(life);
    Ref<List<C>> entity =
        stage.spawnBehavior(
            life.name(),
            Lane.ENGINE,
            self ->
                Behaviors.setup(context -> new PersistentEntity<>(life, journals, id).behavior()));
    return new Ref<>() {
      @Override
      public void tell(List<C> round) {
        entity.tell(round);
      }

      /** The entity cannot close its own journal: one that is stopped early gets no signal. */
      @Override
      public CompletionStage<Void> stop() {
        var stopped = entity.stop();
        journals.close(id);
        return stopped;
      }
    };
  }
}
