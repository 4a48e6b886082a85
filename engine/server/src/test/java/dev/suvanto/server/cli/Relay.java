package dev.suvanto.server.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.suvanto.server.endpoint.Daemons;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** Passes connections on to a server on loopback, and cuts some of them in place of an answer. */
final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final Executor threads = new Daemons("relay");
  private final AtomicInteger cuts = new AtomicInteger();

  /** {@code loses} is given each request's first line. */
  Relay(URI server, Predicate<String> loses) throws IOException {
    background(
        () -> {
          while (!listener.isClosed()) {
            join(listener.accept(), new Socket(server.getHost(), server.getPort()), loses);
          }
        });
  }

  String url() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  int cuts() {
    return cuts.get();
  }

  private void join(Socket client, Socket server, Predicate<String> loses) {
    sockets.addAll(List.of(client, server));
    var doomed = new AtomicBoolean();
    background(
        () ->
            copy(
                client,
                server,
                text -> {
                  if (text.matches("(?s)(POST|PUT|GET|DELETE) /v1.*")) {
                    doomed.set(loses.test(text.substring(0, text.indexOf('\r'))));
                  }
                  return true;
                }));
    background(() -> copy(server, client, text -> !(doomed.get() && cuts.incrementAndGet() > 0)));
  }

  private static void copy(Socket from, Socket to, Predicate<String> passes) throws IOException {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[1 << 16];
      int count;
      while ((count = from.getInputStream().read(buffer)) > 0
          && passes.test(new String(buffer, 0, count, ISO_8859_1))) {
        to.getOutputStream().write(buffer, 0, count);
      }
    }
  }

  private interface Work {
    void run() throws IOException;
  }

  private void background(Work work) {
    threads.execute(
        () -> {
          try {
            work.run();
          } catch (IOException ignored) {
            // A closed socket is how each of these ends.
          }
        });
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
