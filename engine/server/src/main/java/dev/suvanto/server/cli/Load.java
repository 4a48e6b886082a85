package dev.suvanto.server.cli;

import static dev.suvanto.server.output.Messages.count;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.RefusedException;
import dev.suvanto.server.api.ProducerCalls.Item;
import dev.suvanto.server.endpoint.Daemons;
import dev.suvanto.server.endpoint.Writing;
import dev.suvanto.server.input.BadInputException;
import dev.suvanto.server.input.Layout;
import dev.suvanto.server.input.Row;
import dev.suvanto.server.input.Rows;
import dev.suvanto.server.input.Times;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One run of {@code produce}: a pass that checks, if the feed allows one, then one that writes. */
final class Load {
  private static final int ROWS_BETWEEN_REPORTS = 256;

  private final Console console;
  private final Feed feed;
  private final Layout layout;
  private final Times times;
  private final String topic;
  private final Writing writing;

  Load(Console console, Feed feed, Layout layout, Times times, String topic, Writing writing) {
    this.console = console;
    this.feed = feed;
    this.layout = layout;
    this.times = times;
    this.topic = topic;
    this.writing = writing;
  }

  void run() {
    // A read from a silent pipe cannot be interrupted, so it must not hold up this thread.
    var reading = CompletableFuture.runAsync(this::checkThenWrite, new Daemons("suvanto-produce"));
    String trouble = console.finishes(reading) ? troubleOf(reading) : "Interrupted.";
    Writing.Outcome outcome = writing.end();
    if (outcome.failure() != null) {
      trouble = CommandFailure.explain(outcome.failure());
    }
    if (trouble != null) {
      throw new CommandFailure(trouble + " " + consequence(outcome));
    }
    console
        .results()
        .line("Wrote %s to '%s'.".formatted(count(outcome.written(), "record"), topic));
  }

  private @Nullable String troubleOf(CompletableFuture<Void> reading) {
    try {
      reading.join();
      return null;
    } catch (CompletionException e) {
      return e.getCause() instanceof BadInputException bad
          ? feed.name() + ", " + bad.getMessage()
          : CommandFailure.explain(e);
    }
  }

  private String consequence(Writing.Outcome outcome) {
    if (outcome.written() == 0 && outcome.unknown() == 0) {
      return "Nothing was written.";
    }
    return "Wrote %s to '%s'%s%s."
        .formatted(
            count(outcome.written(), "record"),
            topic,
            outcome.failure() == null ? " before that" : ", not necessarily the first ones",
            outcome.unknown() == 0 ? "" : ", and perhaps " + outcome.unknown() + " more");
  }

  private void checkThenWrite() {
    Consumer<String> notes = console.messages()::say;
    if (feed.repeatable()) {
      pass("Checking", notes, this::check);
      times.endSurvey();
      notes = saidAlready -> {};
    }
    pass("Writing", notes, this::write);
  }

  /** Reads rows for as long as {@code take} says to go on. */
  private void pass(String doing, Consumer<String> notes, Predicate<Row> take) {
    try (Feed.Pass in = feed.open()) {
      long totalBytes = feed.sizeBytes();
      Rows rows = Rows.open(in, layout, notes);
      long taken = 0;
      for (Row row = rows.next(); row != null && take.test(row); row = rows.next()) {
        if (++taken % ROWS_BETWEEN_REPORTS == 0) {
          console.failIfInterrupted();
          console.messages().progress(doing, taken, in.bytes(), totalBytes);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean check(Row row) {
    if (row.time() != null) {
      times.survey(row.time(), row.line());
    }
    acceptable(row);
    return true;
  }

  private boolean write(Row row) {
    Item record = acceptable(row);
    return writing.send(
        row.time() == null
            ? record
            : new Item(
                record.key(), record.value(), times.read(row.time(), row.line()).toEpochMilli()));
  }

  private Item acceptable(Row row) {
    var record = new Item(row.key() == null ? null : row.key().getBytes(UTF_8), row.value(), null);
    try {
      writing.check(record);
      return record;
    } catch (RefusedException e) {
      throw new BadInputException(row.line(), CommandFailure.explain(e));
    }
  }
}
