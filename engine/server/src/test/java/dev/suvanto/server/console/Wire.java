package dev.suvanto.server.console;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** A way to a site that can lose requests, and leaves their connections open. */
final class Wire implements AutoCloseable {
  volatile boolean losing;
  final AtomicInteger lost = new AtomicInteger();

  private final InetAddress loopback = InetAddress.getLoopbackAddress();
  private final ServerSocket entrance = new ServerSocket(0, 50, loopback);
  private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();

  Wire(Site site) throws IOException {
    int port = URI.create(site.root()).getPort();
    untilClosed(
        () -> {
          while (true) {
            var near = entrance.accept();
            sockets.add(near);
            var far = new Socket(loopback, port);
            sockets.add(far);
            untilClosed(() -> carryRequests(near, far));
            untilClosed(() -> far.getInputStream().transferTo(near.getOutputStream()));
          }
        });
  }

  String page(String address) {
    return "http://127.0.0.1:" + entrance.getLocalPort() + "/#/" + address;
  }

  private void carryRequests(Socket near, Socket far) throws IOException {
    var bytes = new byte[8192];
    for (int count; (count = near.getInputStream().read(bytes)) >= 0; ) {
      if (losing) {
        lost.incrementAndGet();
      } else {
        far.getOutputStream().write(bytes, 0, count);
      }
    }
  }

  private interface Work {
    void run() throws IOException;
  }

  private static void untilClosed(Work work) {
    var thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException expected) {
                // One end has closed.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    entrance.close();
    for (var socket : sockets) {
      socket.close();
    }
  }
}
