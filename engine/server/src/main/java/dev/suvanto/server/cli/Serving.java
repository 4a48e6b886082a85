package dev.suvanto.server.cli;

import com.typesafe.config.Config;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.server.http.HttpApi;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of {@code server}: the HTTP API, and behind it one life of the engine after another. */
final class Serving {
  private static final Logger LOG = LoggerFactory.getLogger(Serving.class);

  private final Console console;
  private final Supplier<Suvanto> open;
  private volatile @Nullable Suvanto serving;
  private boolean announced;

  Serving(Console console, Supplier<Suvanto> open) {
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
      while (live(api)) {
        LOG.warn(
            "The engine has stopped, as it does when its cluster downs it. Starting it again.");
      }
    }
  }

  /** Runs one engine to its end, and says whether another should follow. */
  private boolean live(@Nullable HttpApi api) {
    try (Suvanto engine = open.get()) {
      if (!console.finishes(engine.ready())) {
        return false;
      }
      console.await(engine.ready());
      serving = engine;
      announce();
      console.finishes(new CompletableFuture<Void>());
      serving = null;
      if (api != null) {
        api.closeCursors();
      }
    }
    return !console.interrupted().isDone();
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
