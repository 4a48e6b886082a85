package dev.suvanto.server.cli;

import dev.suvanto.server.output.Messages;
import dev.suvanto.server.output.PrintableLog;
import dev.suvanto.server.output.Results;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Joins the commands to a process: its streams, its signals and its exit status. */
public final class Main {
  /** How long an interrupted command may take to commit and close. */
  private static final Duration GRACE = Duration.ofSeconds(10);

  /** A server first hands its partitions over, and bounds each step of closing by itself. */
  private static final Duration SERVER_GRACE = Duration.ofMinutes(2);

  private Main() {}

  public static void main(String[] args) {
    boolean server = args.length > 0 && args[0].equals("server");
    System.setErr(new PrintableLog(new FileOutputStream(FileDescriptor.err)));
    configureLog(server);
    var console =
        new Console(
            new FileInputStream(FileDescriptor.in),
            new Results(new FileOutputStream(FileDescriptor.out)),
            new Messages(
                new FileOutputStream(FileDescriptor.err),
                Boolean.getBoolean("suvanto-terminal"),
                System::nanoTime),
            new CompletableFuture<>());
    var status = new CompletableFuture<Integer>();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> interrupt(console, status, server ? SERVER_GRACE : GRACE)));
    status.complete(Commands.run(console, args));
    System.exit(status.join());
  }

  /** Any other command's failure reaches the user once, as its message. */
  private static void configureLog(boolean server) {
    Map.of(
            "defaultLogLevel",
            server ? "info" : "off",
            "log.io.microraft",
            server ? "warn" : "off",
            "log.net.openhft",
            server ? "warn" : "off",
            "log.org.apache.kafka",
            server ? "error" : "off",
            "showDateTime",
            "true",
            "dateTimeFormat",
            "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
            "showThreadName",
            "false",
            "showShortLogName",
            "true")
        .forEach(
            (name, value) ->
                System.getProperties().putIfAbsent("org.slf4j.simpleLogger." + name, value));
  }

  private static void interrupt(
      Console console, CompletableFuture<Integer> status, Duration grace) {
    if (!status.isDone()) {
      console.interrupted().complete(null);
      // Only a halt can replace the signal's exit status with the command's.
      Runtime.getRuntime()
          .halt(status.completeOnTimeout(1, grace.toSeconds(), TimeUnit.SECONDS).join());
    }
  }
}
