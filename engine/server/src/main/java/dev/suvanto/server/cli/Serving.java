package dev.suvanto.server.cli;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.kafka.KafkaListener;
import dev.suvanto.server.http.HostAndPort;
import dev.suvanto.server.http.HttpApi;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of {@code server}: the HTTP API, and behind it one life of the engine after another. */
final class Serving {
  private static final Logger LOG = LoggerFactory.getLogger(Serving.class);

  private final Console console;
  private final Function<Config, Suvanto> open;
  private volatile @Nullable Suvanto serving;
  private boolean announced;
  private String whyEnded = "The engine has stopped on its own. The log says why.";

  Serving(Console console, Function<Config, Suvanto> open) {
    this.console = console;
    this.open = open;
  }

  /** The port comes first, so that a wrong one leaves the directory untouched. */
  void run(@Nullable HostAndPort http, Config config) {
    try (HttpApi api =
        http == null ? null : HttpApi.start(http.host(), http.port(), this::engine, config)) {
      if (api != null) {
        console.messages().say("The HTTP API listens at " + api.url());
      }
      Config rejoining =
          ConfigFactory.parseString("suvanto.cluster.found = off").withFallback(config);
      // Until it has been ready, a founder may have founded nothing.
      while (liveUntilDowned(announced ? rejoining : config, api)) {
        LOG.warn("The cluster has downed this node. Starting its engine again.");
      }
    }
  }

  /** Runs one engine to its end; false if that came because the server was told to stop. */
  private boolean liveUntilDowned(Config config, @Nullable HttpApi api) {
    Suvanto engine = open.apply(config);
    try (engine) {
      if (becomesReady(engine)) {
        serving = engine;
        announce();
        console.finishes(engine.whenClosed());
      }
      serving = null;
      if (api != null) {
        api.closeCursors();
      }
    }
    if (console.interrupted().isDone()) {
      return false;
    }
    if (!console.await(engine.whenClosed().handle((closed, downed) -> downed != null))) {
      throw new CommandFailure(whyEnded);
    }
    return true;
  }

  private boolean becomesReady(Suvanto engine) {
    try {
      console.await(engine.ready());
      KafkaListener.of(engine).ifPresent(this::awaitKafka);
      return true;
    } catch (CompletionException | CommandFailure e) {
      whyEnded = CommandFailure.explain(e);
      return false;
    }
  }

  private void awaitKafka(KafkaListener listener) {
    console.await(listener.ready());
    console.messages().say("Kafka's clients connect to " + listener.bootstrapServers());
  }

  private void announce() {
    if (!announced) {
      announced = true;
      console.results().line("ready");
      console.results().flush();
    }
  }

  private Suvanto engine() {
    Suvanto engine = serving;
    if (engine == null) {
      throw new RefusedException(
          RefusedException.Reason.UNAVAILABLE,
          "The server's engine is starting, stopping or waiting for its cluster. Try again soon.");
    }
    return engine;
  }
}
