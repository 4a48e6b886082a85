package dev.suvanto.samples.orders;

import dev.suvanto.KeyRange;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.samples.Scratch;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.processor.Processor;
import dev.suvanto.streams.processor.ProcessorContext;
import dev.suvanto.streams.query.Paging;
import dev.suvanto.streams.state.EventStore;
import dev.suvanto.streams.state.StoreSpec;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletionStage;

/**
 * Answers "where is my order?" and "how did it get there?". Updates come from several systems, in
 * any order: the status is the latest by event time, and the history is kept for 90 days.
 */
public final class OrderStatus {
  enum Stage {
    PLACED,
    PAID,
    SHIPPED,
    DELIVERED,
    CANCELLED
  }

  record Update(Stage stage, Instant at) {}

  static final Codec<Update> UPDATE = Codec.kryo(Update.class);
  static final TopicSpec<String, Update> UPDATES =
      TopicSpec.of("order-updates", Codec.utf8(), UPDATE).partitions(4);
  static final StoreSpec<EventStore<String, Update>> HISTORY =
      StoreSpec.events("history", Codec.utf8(), UPDATE).expireAfter(Duration.ofDays(90));

  private OrderStatus() {}

  public static void main(String[] arguments) throws IOException {
    try (var scratch = Scratch.create();
        var engine = Suvanto.open(scratch.path())) {
      run(engine, System.out);
    }
  }

  static Pipeline pipeline() {
    var pipeline = Pipeline.named("orders");
    pipeline
        .from(UPDATES)
        .eventTime(Update::at)
        .processValues("remember", OrderStatus::remember, HISTORY)
        .valueCodec(UPDATE)
        .groupByKey()
        .reduce("status", (held, next) -> next.at().isBefore(held.at()) ? held : next);
    return pipeline;
  }

  private static Processor<String, Update> remember(ProcessorContext<String, Update> context) {
    var history = context.store(HISTORY);
    return (order, update, timeMs) -> {
      history.append(order, update, timeMs);
      context.emit(order, update);
    };
  }

  static void run(Suvanto engine, PrintStream out) {
    var job = engine.run(pipeline());
    var updates = engine.topic(UPDATES);
    updates.send("o-1", update(Stage.PLACED, "01T09:00"));
    updates.send("o-2", update(Stage.PLACED, "01T09:30"));
    updates.send("o-1", update(Stage.SHIPPED, "02T14:00"));
    updates.send("o-1", update(Stage.PAID, "01T09:05")); // The bank was slow to tell.
    updates.send("o-3", update(Stage.PLACED, "02T16:00"));
    updates.send("o-2", update(Stage.CANCELLED, "02T18:00"));
    await(updates.flush());
    await(job.caughtUp());

    var status = job.queries().keyValue("status", Codec.utf8(), UPDATE);
    for (var order : await(status.range(KeyRange.all(), Paging.first(10))).items()) {
      out.println(order.key() + " is " + order.value().stage());
    }

    out.println("The history of o-1:");
    var history = job.queries().windows("history", Codec.utf8(), UPDATE);
    for (var step :
        await(history.fetch("o-1", Instant.MIN, Instant.MAX, Paging.first(10))).items()) {
      out.println("  " + step.start() + " " + step.value().stage());
    }
  }

  private static Update update(Stage stage, String dayAndTime) {
    return new Update(stage, Instant.parse("2025-03-" + dayAndTime + ":00Z"));
  }

  private static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }
}
