package dev.suvanto.server.embedded;

import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.Suvanto;
import dev.suvanto.engine.Engine;
import dev.suvanto.server.http.HostAndPort;
import dev.suvanto.server.http.HttpApi;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Serves the HTTP API and the console for one engine, with the TLS, users and rules of {@code
 * suvanto.access} and the limits of {@code suvanto.http}. It has threads of its own, and closes
 * with its engine. Thread-safe.
 *
 * <p>An engine has at most one. Setting {@code suvanto.http.listen} starts it with the engine.
 */
public final class HttpListener {
  private static final Map<Suvanto, HttpListener> OPEN = new ConcurrentHashMap<>();

  private final Suvanto engine;
  private final HttpApi api;
  private final AtomicBoolean closing = new AtomicBoolean();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();

  private HttpListener(Suvanto engine, HttpApi api) {
    this.engine = engine;
    this.api = api;
  }

  /**
   * Listens at {@code HOST:PORT}, where port 0 takes any free one. The stage completes once it has
   * the port. Clients are answered once the engine is ready.
   *
   * <p>It fails with a {@link RefusedException} if the address is malformed or taken, if it is not
   * on loopback and {@code suvanto.access} does not allow that, or if the engine has a listener or
   * is closed
   */
  public static CompletionStage<HttpListener> start(Suvanto engine, String address) {
    return CompletableFuture.supplyAsync(
        () -> listen(engine, address), task -> new Thread(task, "suvanto-http-start").start());
  }

  private static HttpListener listen(Suvanto engine, String address) {
    var host = (Engine) engine;
    var at = HostAndPort.parse(address);
    if (host.context().isClosing()) {
      throw new RefusedException(Reason.CLOSED, "The HTTP API cannot start: the engine is closed.");
    }
    var listener =
        OPEN.compute(
            engine,
            (key, earlier) -> {
              if (earlier != null) {
                throw new RefusedException(
                    Reason.CONFLICT,
                    "The engine already serves HTTP at %s. Use that listener, or close it first."
                        .formatted(earlier.url()));
              }
              return new HttpListener(
                  engine,
                  HttpApi.start(at.host(), at.port(), () -> engine, host.context().config()));
            });
    var withEngine = host.context().onClose(listener::close);
    listener.closed.thenRun(withEngine::cancel);
    host.whenStopped().thenRun(listener::close);
    return listener;
  }

  /** The engine's listener, however it was started. */
  public static Optional<HttpListener> of(Suvanto engine) {
    return Optional.ofNullable(OPEN.get(engine));
  }

  /** Where the console is, with the API under {@code /v1}. */
  public URI url() {
    return api.url();
  }

  /**
   * Ends tails and cursors, gives other requests a few seconds, and completes when the port is
   * free. The engine runs on. Safe to repeat.
   */
  public CompletionStage<Void> close() {
    if (!closing.getAndSet(true)) {
      api.closeAsync()
          .whenComplete(
              (done, failure) -> {
                OPEN.remove(engine);
                closed.complete(null);
              });
    }
    return closed.copy();
  }
}
