package dev.suvanto.tests.cluster;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * The network between the nodes: a TCP relay on loopback in front of each. A node calls from a
 * loopback address of its own, by which the relays know it. A cut route holds its bytes back, as
 * TCP does when packets are lost. Thread-safe.
 */
final class Relays implements AutoCloseable {
  private record Route(String fromHost, int toNode) {}

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Closeable> listeners = ConcurrentHashMap.newKeySet();
  private final Set<Closeable> connections = ConcurrentHashMap.newKeySet();
  private final Set<Route> cut = new HashSet<>();

  static String callingHost(int node) {
    return "127.0.0." + (10 + node);
  }

  /** Gives the port at which others reach the node that listens on {@code boundPort}. */
  int open(int node, int boundPort) throws IOException {
    var listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    listeners.add(listener);
    threads.submit(
        () -> {
          while (true) {
            var caller = listener.accept();
            threads.submit(() -> relay(caller, node, boundPort));
          }
        });
    return listener.getLocalPort();
  }

  synchronized void cut(int fromNode, int toNode) {
    cut.add(new Route(callingHost(fromNode), toNode));
  }

  /** What was held back arrives late. */
  synchronized void heal() {
    cut.clear();
    notifyAll();
  }

  /** Breaks every connection, and loses what was held back. */
  void reset() throws IOException {
    for (var connection : connections) {
      connection.close();
    }
  }

  @Override
  public void close() throws IOException {
    for (var listener : listeners) {
      listener.close();
    }
    reset();
    threads.shutdownNow();
  }

  /**
   * Artery sends one way on each connection. A failure closes both sides, which tells the nodes.
   */
  private long relay(Socket caller, int node, int boundPort)
      throws IOException, InterruptedException {
    var route = new Route(caller.getInetAddress().getHostAddress(), node);
    connections.add(caller);
    try (caller;
        var callee = new Socket(InetAddress.getLoopbackAddress(), boundPort)) {
      callee.setTcpNoDelay(true);
      threads.submit(
          () -> {
            try (caller) {
              return callee.getInputStream().transferTo(caller.getOutputStream());
            }
          });
      var buffer = new byte[64 * 1024];
      long total = 0;
      for (int count; (count = caller.getInputStream().read(buffer)) >= 0; total += count) {
        awaitOpen(route);
        if (!caller.isClosed()) {
          callee.getOutputStream().write(buffer, 0, count);
        }
      }
      return total;
    } finally {
      connections.remove(caller);
    }
  }

  private synchronized void awaitOpen(Route route) throws InterruptedException {
    while (cut.contains(route)) {
      wait();
    }
  }
}
