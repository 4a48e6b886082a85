package dev.suvanto.server.http;

import com.typesafe.config.Config;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.Suvanto;
import dev.suvanto.engine.access.ListenerSecurity;
import dev.suvanto.server.api.Call;
import dev.suvanto.server.api.Problem;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.http.javadsl.ConnectionContext;
import org.apache.pekko.http.javadsl.Http;
import org.apache.pekko.http.javadsl.ServerBinding;

/**
 * The HTTP API on a port. See {@code docs/http.md}. It has an ActorSystem of its own, so it
 * outlives an engine that is restarted. Starting and {@link #close} block.
 */
public final class HttpApi implements AutoCloseable {
  /** How long closing waits for answers that are under way. */
  private static final Duration LAST_ANSWERS = Duration.ofSeconds(3);

  private final ActorSystem system;
  private final Routes routes;
  private final ServerBinding binding;
  private final String schemeAndHost;

  private HttpApi(ActorSystem system, Routes routes, ServerBinding binding, String schemeAndHost) {
    this.system = system;
    this.routes = routes;
    this.binding = binding;
    this.schemeAndHost = schemeAndHost;
  }

  /**
   * Starts to serve.
   *
   * @param host an IPv6 address is in brackets
   * @param port 0 for any that is free
   * @param engine gives the engine for each request, or throws why there is none
   * @throws RefusedException if {@code suvanto.access} does not allow the host, or the port cannot
   *     be had
   */
  public static HttpApi start(String host, int port, Supplier<Suvanto> engine, Config config) {
    var security = ListenerSecurity.of(config);
    if (!Guard.isLoopback(host)) {
      security.checkOffLoopback("The HTTP API", host);
    }
    if (security.authenticates() && !security.takesPlainPasswords()) {
      throw new RefusedException(
          Reason.INVALID,
          "The HTTP API has not started: with authentication on and no TLS, passwords would travel as they are. Set suvanto.access.tls, or suvanto.access.insecure if the network is yours alone.");
    }
    var settings = HttpSettings.of(config);
    var system = ActorSystem.create("suvanto-http", settings.forPekko());
    try {
      var routes = new Routes(engine, system, settings);
      var guard = new Guard(security.encrypts(), host, settings.hostNames());
      var router = new Router(routes.all(), guard, new Callers(engine, security), system, settings);
      String address = host.equalsIgnoreCase("localhost") ? "127.0.0.1" : host;
      var server = Http.get(system).newServerAt(address, port);
      if (security.encrypts()) {
        server = server.enableHttps(ConnectionContext.httpsServer(security::newServerEngine));
      }
      var binding = server.bind(router::answer).toCompletableFuture().join();
      return new HttpApi(system, routes, binding, guard.scheme() + address);
    } catch (RuntimeException e) {
      terminate(system);
      throw new RefusedException(
          Reason.UNAVAILABLE,
          "The HTTP API cannot listen on %s:%d: %s."
              .formatted(host, port, Problem.rootOf(e).getMessage()),
          e);
    }
  }

  public URI url() {
    return URI.create(schemeAndHost + ":" + binding.localAddress().getPort());
  }

  List<Call<?, ?>> calls() {
    return routes.all().stream().<Call<?, ?>>map(Route::call).toList();
  }

  /** Ends all reading, so that closing the engine need not wait for clients. */
  public void closeCursors() {
    routes.closeCursors();
  }

  @Override
  public void close() {
    closeAsync().toCompletableFuture().join();
  }

  /** Completes when the port and every thread are free. */
  public CompletionStage<?> closeAsync() {
    closeCursors();
    binding
        .terminate(LAST_ANSWERS)
        .whenCompleteAsync((done, failure) -> system.terminate(), Runnable::run);
    return system.getWhenTerminated().thenApplyAsync(done -> done, Runnable::run);
  }

  private static void terminate(ActorSystem system) {
    system.terminate();
    system.getWhenTerminated().toCompletableFuture().join();
  }
}
