package dev.suvanto.kafka.call;

import java.net.InetSocketAddress;
import java.util.concurrent.ScheduledExecutorService;

/** One client's connection, for as long as it lasts. */
public final class Session {
  private final InetSocketAddress client;
  private final ScheduledExecutorService thread;

  public Session(InetSocketAddress client, ScheduledExecutorService thread) {
    this.client = client;
    this.thread = thread;
  }

  public InetSocketAddress client() {
    return client;
  }

  /**
   * The connection's one thread. Its timers run on real time, as the client's do, whatever the
   * engine's clock. Once the listener has closed it drops what it is given.
   */
  public ScheduledExecutorService thread() {
    return thread;
  }
}
