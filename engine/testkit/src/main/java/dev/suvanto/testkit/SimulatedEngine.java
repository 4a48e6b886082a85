package dev.suvanto.testkit;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.actors.journal.Coordinators;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.engine.Engine;
import java.util.Optional;

/**
 * The whole engine on the test's own thread, with no file and no ActorSystem. A seed decides the
 * order of all messages and what a power cut loses, so equal seeds and calls give equal runs.
 *
 * <p>Nothing runs between the calls that wait, and no other thread may touch the engine. So a
 * handler must not block, and streams and actors need the real {@link TestEngine}.
 */
public final class SimulatedEngine extends SimulatedLives {
  private final Config config;

  private SimulatedEngine(long seed, Config settings) {
    super(newScheduler(seed));
    config = withDefaults(settings);
    machine.start();
  }

  /** An engine that is ready, on default settings. Its clock stands at the start of 2030. */
  public static SimulatedEngine start(long seed) {
    return start(seed, ConfigFactory.empty());
  }

  /** Likewise, with settings such as {@code suvanto.group.session-timeout}. */
  public static SimulatedEngine start(long seed, Config settings) {
    var started = new SimulatedEngine(seed, settings);
    started.await(started.engine().ready());
    return started;
  }

  @Override
  Engine launch(Stage stage) {
    return Engine.start(
        stage, machine.storage(config), config, Coordinators.direct(stage), Optional.empty());
  }
}
