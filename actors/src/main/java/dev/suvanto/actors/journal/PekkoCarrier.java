package dev.suvanto.actors.journal;

import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.PekkoStage;
import dev.suvanto.actors.stage.Ref;
import java.util.List;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** Runs each life as a {@link PersistentEntity}. */
record PekkoCarrier(ActorSystem<?> system, PekkoStage stage) implements Carrier {
  @Override
  public <C, E, R> Ref<List<C>> start(Life<C, E, R> life) {
    return stage.spawnBehavior(
        life.name(),
        Lane.ENGINE,
        self ->
            Behaviors.setup(
                context -> {
                  var journals = OpenJournals.of(system.classicSystem());
                  return new PersistentEntity<>(life, journals, journals.open(life));
                }));
  }
}
