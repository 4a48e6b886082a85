package dev.suvanto.server.endpoint;

import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;

/** Gives each task a thread of its own, which does not keep the JVM alive if it is blocked. */
public record Daemons(String name) implements Executor, ThreadFactory {
  @Override
  public Thread newThread(Runnable task) {
    var thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }

  @Override
  public void execute(Runnable task) {
    newThread(task).start();
  }
}
