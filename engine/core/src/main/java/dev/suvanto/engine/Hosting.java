package dev.suvanto.engine;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.journal.Coordinators;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.stage.PekkoStage;
import dev.suvanto.persistence.storage.Storage;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.apache.pekko.Done;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.ClassicActorSystemProvider;
import org.apache.pekko.actor.CoordinatedShutdown;
import org.apache.pekko.actor.typed.javadsl.Adapter;

/** Puts an engine on an ActorSystem, the application's or one of its own, and ties their ends. */
public final class Hosting {
  /** For a system that only the engine uses. The application's Pekko settings do not reach it. */
  private static final String OWN_SYSTEM =
      """
      pekko.log-dead-letters = off
      pekko.log-dead-letters-during-shutdown = off
      pekko.jvm-exit-on-fatal-error = off
      pekko.loglevel = warning
      pekko.loggers = [org.apache.pekko.event.slf4j.Slf4jLogger]
      pekko.logging-filter = org.apache.pekko.event.slf4j.Slf4jLoggingFilter
      pekko.scheduler.tick-duration = 100ms
      pekko.coordinated-shutdown.default-phase-timeout = 1h
      """;

  private Hosting() {}

  public static Suvanto extensionOf(ClassicActorSystemProvider system) {
    return EngineExtension.ID.get(system).engine();
  }

  public static Suvanto open(Path directory, Config settings) {
    var defaults = ConfigFactory.load();
    var config = settings.withFallback(defaults.withOnlyPath("suvanto")).resolve();
    var storage = Directories.openAndWarmUp(directory, config);
    ActorSystem system;
    try {
      system =
          ActorSystem.create(
              "suvanto",
              config
                  .withFallback(ConfigFactory.parseString(OWN_SYSTEM))
                  .withFallback(ConfigFactory.defaultReference()));
    } catch (RuntimeException e) {
      Directories.close(storage);
      throw e;
    }
    return start(system, storage, config, Optional.empty(), () -> terminate(system));
  }

  /**
   * Starts an engine that takes over the storage, and closes with the system at the latest.
   *
   * @param afterClose the last step of closing, and of a start that fails
   */
  public static Engine start(
      ActorSystem system,
      Storage storage,
      Config config,
      Optional<Clock> clock,
      Supplier<CompletionStage<?>> afterClose) {
    var typed = Adapter.toTyped(system);
    var stage = new PekkoStage(typed, clock);
    try {
      var engine =
          Engine.start(
              stage,
              storage,
              config,
              Coordinators.onPekko(typed, stage),
              Optional.empty(),
              afterClose);
      stage.whenEnded().thenRun(engine::crash);
      closeWith(CoordinatedShutdown.get(system), engine);
      return engine;
    } catch (RuntimeException e) {
      stage.stop();
      Directories.close(storage);
      var unused = afterClose.get();
      throw e instanceof Fault ? Failures.translate(e) : e;
    }
  }

  /** Handlers finish early, while the application is whole; logs close once its actors are done. */
  private static void closeWith(CoordinatedShutdown shutdown, Engine engine) {
    var drain =
        shutdown.addCancellableTask(
            CoordinatedShutdown.PhaseServiceRequestsDone(),
            "suvanto-drain",
            () -> engine.drain().thenApply(done -> Done.done()));
    var close =
        shutdown.addCancellableTask(
            CoordinatedShutdown.PhaseBeforeActorSystemTerminate(),
            "suvanto-close",
            () -> {
              engine.closeAsync();
              return engine.whenStopped().thenApply(done -> Done.done());
            });
    engine.whenStopped().thenRun(drain::cancel).thenRun(close::cancel);
  }

  private static CompletionStage<?> terminate(ActorSystem system) {
    system.terminate();
    return system.getWhenTerminated();
  }
}
