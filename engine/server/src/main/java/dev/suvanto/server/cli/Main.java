package dev.suvanto.server.cli;

import dev.suvanto.server.output.Messages;
import dev.suvanto.server.output.Results;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Joins the commands to a process: its streams, its signals and its exit status. */
public final class Main {
  /** How long an interrupted command may take to commit and close. */
  private static final long GRACE_SECONDS = 10;

  private Main() {}

  public static void main(String[] args) {
    // Each failure reaches the user once, as its command's message.
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "off");
    var console =
        new Console(
            new FileInputStream(FileDescriptor.in),
            new Results(new FileOutputStream(FileDescriptor.out)),
            new Messages(
                new FileOutputStream(FileDescriptor.err),
                Boolean.getBoolean("suvanto.cli.terminal"),
                System::nanoTime),
            new CompletableFuture<>());
    var status = new CompletableFuture<Integer>();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> interrupt(console, status)));
    status.complete(Commands.run(console, args));
    System.exit(status.join());
  }

  private static void interrupt(Console console, CompletableFuture<Integer> status) {
    if (!status.isDone()) {
      console.interrupted().complete(null);
      // Only a halt can replace the signal's exit status with the command's.
      Runtime.getRuntime()
          .halt(status.completeOnTimeout(1, GRACE_SECONDS, TimeUnit.SECONDS).join());
    }
  }
}
