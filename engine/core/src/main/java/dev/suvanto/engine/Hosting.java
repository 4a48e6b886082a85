package dev.suvanto.engine;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.actors.cluster.ClusterSettings;
import dev.suvanto.actors.cluster.OwnCluster;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.journal.Coordinators;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.network.PekkoNetwork;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.stage.PekkoStage;
import dev.suvanto.engine.metrics.Jmx;
import dev.suvanto.persistence.storage.MemoryStorage;
import dev.suvanto.persistence.storage.Storage;
import java.nio.file.Path;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.ClassicActorSystemProvider;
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

  /**
   * Whatever it is given, it opens no port, and loads serializers and streams when they are used.
   */
  private static final String LONE_SYSTEM =
      """
      pekko.actor.provider = local
      pekko.library-extensions = []
      """;

  private static final String SYSTEM_NAME = "suvanto";

  private Hosting() {}

  public static Suvanto extensionOf(ClassicActorSystemProvider system) {
    return EngineExtension.ID.get(system).engine();
  }

  /** Makes {@link Suvanto#get} give this engine from now on. The caller closes any earlier one. */
  public static void install(ClassicActorSystemProvider system, Suvanto engine) {
    EngineExtension.ID.get(system).install(engine);
  }

  /** Starts an engine, and an ActorSystem for it. */
  public static Suvanto open(Optional<Path> directory, Config settings) {
    var given = settings.withFallback(ConfigFactory.load().withOnlyPath("suvanto")).resolve();
    SettingNames.check(given);
    var cluster = translating(() -> ClusterSettings.ofOwnSystem(given));
    var config = cluster.appliedTo(given);
    var own = translating(() -> cluster.address().map(address -> new OwnCluster(cluster, config)));
    var storage = storage(directory, cluster, config);
    var base =
        config
            // An application's choice of journal would start a second engine in this system.
            .withoutPath("pekko.persistence")
            .withFallback(ConfigFactory.parseString(OWN_SYSTEM))
            .withFallback(ConfigFactory.defaultReference());
    ActorSystem system;
    try {
      system =
          own.isPresent()
              ? translating(() -> own.get().start(SYSTEM_NAME, base))
              : ActorSystem.create(
                  SYSTEM_NAME, ConfigFactory.parseString(LONE_SYSTEM).withFallback(base));
    } catch (RuntimeException e) {
      Directories.close(storage);
      throw e;
    }
    var engine = start(system, storage, config, Optional.empty(), cluster, () -> terminate(system));
    var node = engine.context().node();
    own.ifPresent(members -> members.referee(system, node.catalog(), node.stage().clock()));
    return engine;
  }

  static Suvanto inHost(ActorSystem system) {
    var given = system.settings().config();
    SettingNames.check(given);
    var cluster = translating(() -> ClusterSettings.ofHostSystem(given));
    var config = cluster.appliedTo(given);
    return start(
        system,
        storage(Optional.empty(), cluster, config),
        config,
        Optional.empty(),
        cluster,
        () -> CompletableFuture.completedStage(system));
  }

  private static Storage storage(Optional<Path> given, ClusterSettings cluster, Config config) {
    var named = config.getString("suvanto.directory");
    if (given.isPresent() || !named.isBlank()) {
      return Directories.openAndWarmUp(given.orElseGet(() -> Path.of(named)), config);
    }
    if (cluster.stores()) {
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "Suvanto does not know where to keep its data, so it has not started. Set suvanto.directory in the configuration.");
    }
    // It holds only this node's copy of the catalog. Chance plays a part only in simulated faults.
    return new MemoryStorage(new SplittableRandom(0));
  }

  /**
   * Starts a lone engine that takes over the storage, and closes with the system at the latest.
   *
   * @param afterClose the last step of closing, and of a start that fails
   */
  public static Engine start(
      ActorSystem system,
      Storage storage,
      Config config,
      Optional<Clock> clock,
      Supplier<CompletionStage<?>> afterClose) {
    return start(system, storage, config, clock, ClusterSettings.ALONE, afterClose);
  }

  private static Engine start(
      ActorSystem system,
      Storage storage,
      Config config,
      Optional<Clock> clock,
      ClusterSettings cluster,
      Supplier<CompletionStage<?>> afterClose) {
    var typed = Adapter.toTyped(system);
    PekkoStage stage = null;
    Engine engine;
    try {
      stage = new PekkoStage(typed, clock);
      Optional<Network> network =
          cluster.clustered()
              ? Optional.of(PekkoNetwork.of(system, stage, cluster.seeds(), config))
              : Optional.empty();
      var coordinators = Coordinators.onPekko(typed, stage);
      engine = Engine.start(stage, storage, config, coordinators, network, afterClose);
      stage.whenEnded().thenRun(engine::crash);
      Shutdown.tie(system, engine, cluster);
    } catch (RuntimeException e) {
      if (stage != null) {
        stage.stop();
      }
      Directories.close(storage);
      var unused = afterClose.get();
      throw e instanceof Fault ? Failures.translate(e) : e;
    }
    attach(engine, config);
    return engine;
  }

  private static void attach(Engine engine, Config config) {
    try {
      if (config.getBoolean("suvanto.metrics.jmx")) {
        Jmx.show(engine.metrics());
      }
      for (var attachment : ServiceLoader.load(Attachment.class, Hosting.class.getClassLoader())) {
        attachment.attach(engine, config);
      }
    } catch (RuntimeException e) {
      // The directory is free by the time the caller hears of it, and can be opened again.
      engine.closeAsync();
      engine.whenStopped().toCompletableFuture().join();
      throw e;
    }
  }

  private static <T> T translating(Supplier<T> step) {
    try {
      return step.get();
    } catch (Fault fault) {
      throw Failures.translate(fault);
    }
  }

  private static CompletionStage<?> terminate(ActorSystem system) {
    system.terminate();
    // Pekko's stage would go on in the common pool, which the host may keep busy.
    return system.getWhenTerminated().thenApplyAsync(done -> done, Runnable::run);
  }
}
