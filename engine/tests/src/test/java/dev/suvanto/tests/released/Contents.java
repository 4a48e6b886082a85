package dev.suvanto.tests.released;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Compression;
import dev.suvanto.Durability;
import dev.suvanto.TopicSpec;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.access.Rule;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.window.Windowed;
import dev.suvanto.streams.window.Windows;
import dev.suvanto.testkit.RealEngine;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** The application whose data a released directory holds. Its names and classes are stored. */
final class Contents {
  record Order(String customer, long cents, List<String> items) {}

  static final Instant NOON = Instant.parse("2029-12-31T12:00:00Z");

  /** Large enough that its segment gets an index. */
  static final String LARGE = "z".repeat(300_000);

  static final String REPETITIVE = "again and ".repeat(200);
  static final Rule RULE = Rule.allow("ada", Operation.READ, Resource.topic("pl")).asPrefix();

  static final TopicSpec<String, String> PLAIN =
      text("plain").partitions(2).retention(Duration.ofDays(7));
  static final TopicSpec<String, String> LATEST = text("latest").compacted();
  static final TopicSpec<String, String> LEDGER = text("ledger");
  static final TopicSpec<String, String> AUDIT = text("audit").durability(Durability.MEMORY);
  static final TopicSpec<String, String> VIEWS = text("views");
  static final TopicSpec<Long, Order> ORDERS =
      TopicSpec.of("orders", Codec.int64(), Codec.kryo(Order.class)).partitions(1);
  static final TopicSpec<Windowed<String>, Long> COUNTS =
      TopicSpec.of("counts", Windowed.codec(Codec.utf8()), Codec.int64()).partitions(1);

  private Contents() {}

  /** Its clock is virtual, so no outcome depends on the day on which a test runs. */
  static RealEngine startEngine() {
    return RealEngine.start(
        ConfigFactory.parseString(
            """
            pekko.persistence.journal.plugin = suvanto.journal
            pekko.persistence.snapshot-store.plugin = suvanto.snapshot-store
            suvanto.journal { partitions = 1, checkpoint-after = 200 }
            """));
  }

  static TopicSpec<String, String> compressed(Compression how) {
    return text("compressed-" + how.name().toLowerCase(Locale.ROOT)).compression(how);
  }

  /** Counts the views of each page in each minute, through a repartition. */
  static Pipeline pipeline() {
    return Pipeline.named("pages")
        .from(VIEWS)
        .recordTime()
        .groupBy(page -> page)
        .window(Windows.tumbling(Duration.ofMinutes(1)))
        .count("per-minute")
        .emitOnClose()
        .to(COUNTS);
  }

  private static TopicSpec<String, String> text(String name) {
    return TopicSpec.of(name, Codec.utf8(), Codec.utf8()).partitions(1);
  }
}
