package dev.suvanto.tests;

import dev.suvanto.Durability;
import dev.suvanto.Group;
import dev.suvanto.Outgoing;
import dev.suvanto.Subscription;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * Writes, transacts, transforms, rolls and compacts until it is killed, and prints how many records
 * of each topic have been acknowledged. A value names its round and its number, and is padded to a
 * size of its own.
 */
final class KilledWriter {
  static final String OPENING = "opening";
  static final String ACKNOWLEDGED = "acknowledged";
  static final int KEYS = 300;
  static final TopicSpec<Integer, String> DISK = spec("disk");
  static final TopicSpec<Integer, String> MEMORY = spec("memory").durability(Durability.MEMORY);
  static final TopicSpec<Integer, String> COMPACTED = spec("compacted").compacted();

  /** Each transaction writes its records to both. */
  static final TopicSpec<Integer, String> LEFT = spec("left");

  static final TopicSpec<Integer, String> RIGHT = spec("right").durability(Durability.MEMORY);

  /** What a group has made of {@link #LEFT}. */
  static final TopicSpec<Integer, String> COPY = spec("copy").durability(Durability.MEMORY);

  private static final int RECORDS_AT_ONCE = 20;

  private KilledWriter() {}

  private static TopicSpec<Integer, String> spec(String name) {
    return TopicSpec.of(name, Codec.int32(), Codec.utf8())
        .partitions(2)
        .setting("segment.bytes", "262144");
  }

  static String value(int round, int number) {
    // Some are large enough for their batch to be written through the file.
    int padding = number % 211 == 7 ? 40_000 : (number * 31 + round) % 200;
    return round + " " + number + " " + "x".repeat(padding);
  }

  public static void main(String[] arguments) throws InterruptedException {
    int round = Integer.parseInt(arguments[1]);
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          failure.printStackTrace(System.out);
          Runtime.getRuntime().halt(1);
        });
    System.out.println(OPENING);
    var engine = Suvanto.open(Path.of(arguments[0]));
    for (var spec : List.of(DISK, MEMORY, COMPACTED)) {
      new Thread(() -> write(engine, spec, round)).start();
    }
    new Thread(() -> compact(engine)).start();
    new Thread(() -> transact(engine, round)).start();
    copy(engine, engine.topic(LEFT).group("copy"));
    TimeUnit.MINUTES.sleep(1);
    Runtime.getRuntime().halt(2); // Whoever started this has forgotten it.
  }

  private static void write(Suvanto engine, TopicSpec<Integer, String> spec, int round) {
    var topic = engine.topic(spec);
    for (int sent = 0; ; sent += RECORDS_AT_ONCE) {
      var records =
          IntStream.range(sent, sent + RECORDS_AT_ONCE)
              .mapToObj(number -> Outgoing.of(number % KEYS, value(round, number)));
      topic.sendAll(records.toList()).toCompletableFuture().join();
      System.out.println(ACKNOWLEDGED + " " + spec.name() + " " + (sent + RECORDS_AT_ONCE) + " .");
    }
  }

  /** Before each commit comes an abort of the same records, which would show as duplicates. */
  private static void transact(Suvanto engine, int round) {
    var topics = List.of(engine.topic(LEFT), engine.topic(RIGHT));
    var writer = engine.transactor("writer");
    for (int sent = 0; ; sent += RECORDS_AT_ONCE) {
      for (boolean commits : List.of(false, true)) {
        var transaction = writer.begin();
        var stored = new ArrayList<CompletionStage<?>>();
        for (int number = sent; number < sent + RECORDS_AT_ONCE; number++) {
          for (var topic : topics) {
            stored.add(transaction.send(topic, number % KEYS, value(round, number)));
          }
        }
        stored.forEach(each -> each.toCompletableFuture().join());
        (commits ? transaction.commit() : transaction.abort()).toCompletableFuture().join();
      }
      System.out.println(ACKNOWLEDGED + " " + LEFT.name() + " " + (sent + RECORDS_AT_ONCE) + " .");
    }
  }

  static Subscription copy(Suvanto engine, Group<Integer, String> group) {
    var copy = engine.topic(COPY);
    return group.transform((entry, out) -> out.send(copy, entry.key(), entry.value()));
  }

  private static void compact(Suvanto engine) {
    engine.topic(COMPACTED).ready().toCompletableFuture().join();
    while (true) {
      engine.admin().compact(COMPACTED.name()).toCompletableFuture().join();
    }
  }
}
