package dev.suvanto.server.cli;

import dev.suvanto.OnError;
import dev.suvanto.Reading;
import dev.suvanto.Start;
import dev.suvanto.Subscription;
import dev.suvanto.Suvanto;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.server.output.EntryLines;
import dev.suvanto.server.output.Shown;
import dev.suvanto.server.output.ValueViewer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "consume",
    description = {
      "Prints a topic's records as JSON Lines.",
      "Each has partition, offset, timestamp, key and value, and headers if it has any."
    })
final class ConsumeCommand implements Commands.Action {
  /** A pager may hold up the output for long, and its user would not call that hung. */
  private static final Duration OUTPUT_DEADLINE = Duration.ofDays(7);

  @Spec CommandSpec command;
  @Mixin Where where;
  @Mixin TimeOption time;

  @Parameters(paramLabel = "TOPIC", description = "The topic to read.")
  String name;

  @Option(
      names = "--group",
      paramLabel = "GROUP",
      description = "Goes on from where this group left off, and commits what was printed.")
  @Nullable String group;

  @Option(names = "--max", paramLabel = "N", description = "Stops after this many records.")
  @Nullable Long max;

  @Option(names = "--follow", description = "Waits for more at the log's end, until Ctrl-C.")
  boolean follow;

  @Option(
      names = "--from",
      paramLabel = "PLACE",
      defaultValue = "oldest",
      description =
          "Starts at oldest (the default), newest, offset:N or a time. A group heeds this only"
              + " where it has no position yet.")
  String from;

  @Override
  public void run(Console console) {
    if (max != null && max < 0) {
      throw new ParameterException(command.commandLine(), "--max cannot be negative.");
    }
    Start start = time.place("--from", from);
    try (Suvanto engine = where.openTopic(console, name)) {
      if (max != null && max == 0) {
        return;
      }
      Topic<byte[], Shown> topic =
          engine.topic(TopicSpec.of(name, Codec.bytes(), new ValueViewer()));
      Subscription subscription =
          group == null
              ? print(topic.reader().startAt(start), console)
              : print(
                  topic.group(group).startAt(start).member("cli").deadline(OUTPUT_DEADLINE),
                  console);
      boolean finished = console.finishes(subscription.done());
      subscription.drain().toCompletableFuture().join();
      if (!finished && !follow) {
        throw new CommandFailure("Interrupted before the end of the topic.");
      }
    }
  }

  private <S extends Reading<byte[], Shown, S>> Subscription print(S reading, Console console) {
    S strict = reading.onError(OnError.fail().retries(0));
    S ending = follow ? strict : strict.stopAtEnd();
    var lines = new EntryLines(console.results());
    return (max == null ? ending : ending.stopAfter(max))
        .forEachBatch(
            entries -> {
              entries.forEach(lines::write);
              // A batch is committed once this returns, so it must not wait in a buffer.
              console.results().flush();
            });
  }
}
