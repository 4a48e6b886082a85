package dev.suvanto.server.http;

import com.typesafe.config.Config;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.Suvanto;
import java.net.URI;
import java.time.Duration;
import java.util.function.Supplier;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.http.javadsl.Http;
import org.apache.pekko.http.javadsl.ServerBinding;

/**
 * The HTTP API on a port. See {@code docs/http.md}. It has an ActorSystem of its own, so it
 * outlives an engine that is restarted. Starting and closing block.
 */
public final class HttpApi implements AutoCloseable {
  /** How long closing waits for answers that are under way. */
  private static final Duration LAST_ANSWERS = Duration.ofSeconds(3);

  private final ActorSystem system;
  private final Routes routes;
  private final ServerBinding binding;
  private final String host;

  private HttpApi(ActorSystem system, Routes routes, ServerBinding binding, String host) {
    this.system = system;
    this.routes = routes;
    this.binding = binding;
    this.host = host;
  }

  /**
   * Starts to serve.
   *
   * @param host an IPv6 address is in brackets
   * @param port 0 for any that is free
   * @param engine gives the engine for each request, or throws why there is none
   * @throws RefusedException if the host is not loopback, or the port cannot be had
   */
  public static HttpApi start(String host, int port, Supplier<Suvanto> engine, Config config) {
    if (!Guard.isLoopback(host)) {
      throw new RefusedException(
          Reason.INVALID,
          "The HTTP API has no access control, so it will not listen on %s. Use 127.0.0.1, localhost or [::1], and a tunnel from other machines."
              .formatted(host));
    }
    var settings = HttpSettings.of(config);
    var system = ActorSystem.create("suvanto-http", settings.forPekko());
    try {
      var routes = new Routes(engine, system, settings);
      var router = new Router(routes.all(), system, settings);
      String address = host.equalsIgnoreCase("localhost") ? "127.0.0.1" : host;
      var binding = Http.get(system).newServerAt(address, port).bind(router::answer);
      return new HttpApi(system, routes, binding.toCompletableFuture().join(), address);
    } catch (RuntimeException e) {
      terminate(system);
      Throwable root = e;
      while (root.getCause() != null) {
        root = root.getCause();
      }
      throw new RefusedException(
          Reason.UNAVAILABLE,
          "The HTTP API cannot listen on %s:%d: %s.".formatted(host, port, root.getMessage()),
          e);
    }
  }

  public URI url() {
    return URI.create("http://" + host + ":" + binding.localAddress().getPort());
  }

  /** Ends all reading, so that closing the engine need not wait for clients. */
  public void closeCursors() {
    routes.closeCursors();
  }

  @Override
  public void close() {
    closeCursors();
    binding.terminate(LAST_ANSWERS).toCompletableFuture().join();
    terminate(system);
  }

  private static void terminate(ActorSystem system) {
    system.terminate();
    system.getWhenTerminated().toCompletableFuture().join();
  }
}
