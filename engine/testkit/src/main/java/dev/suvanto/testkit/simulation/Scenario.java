package dev.suvanto.testkit.simulation;

import static java.util.stream.Collectors.joining;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.CommitMode;
import dev.suvanto.Compression;
import dev.suvanto.Durability;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.testkit.workload.Consumer;
import dev.suvanto.testkit.workload.Keys;
import dev.suvanto.testkit.workload.Rate;
import dev.suvanto.testkit.workload.Sizes;
import dev.suvanto.testkit.workload.Workload;
import dev.suvanto.testkit.workload.Writer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What one seed stands for. Sizes and times are tiny, so that a few seconds and a few hundred
 * records cross the limits that real use takes days to reach.
 */
record Scenario(long engineSeed, Map<String, String> settings, Workload workload) {

  static Scenario draw(long seed) {
    var dice = new Dice(~seed);
    var workload = traffic(seed, dice.between(2000, 7000), dice, spec -> spec);
    var plain = new Scenario(dice.seed(), settings(dice), Troubles.addTo(workload, dice));
    return ColdTroubles.addTo(plain, false);
  }

  /** Topics and clients, with no incident. */
  static Workload traffic(
      long seed, int lengthMs, Dice dice, UnaryOperator<TopicSpec<String, byte[]>> adjust) {
    var workload = Workload.seeded(seed).lasting(Duration.ofMillis(lengthMs));
    int topics = dice.oneIn(3) ? 2 : 1;
    for (int i = 0; i < topics; i++) {
      var spec = adjust.apply(topic("t" + i, dice));
      workload = withClients(workload.topic(spec), spec.name(), dice);
    }
    return dice.oneIn(2) ? workload : TransactionalTraffic.addTo(workload, dice, adjust);
  }

  Config config() {
    return ConfigFactory.parseMap(settings).atKey("suvanto");
  }

  @Override
  public String toString() {
    return Stream.of(
            Stream.of("settings " + settings, "load for " + workload.length().toMillis() + " ms"),
            workload.topics().stream()
                .map(
                    spec ->
                        spec.name()
                            + " x"
                            + spec.partitionCount().orElse(1)
                            + " "
                            + spec.settings()),
            workload.transactionalWriters().stream(),
            workload.transformers().stream(),
            workload.consumers().stream(),
            workload.incidents().stream())
        .flatMap(lines -> lines)
        .map(line -> "  " + line)
        .collect(joining("\n"));
  }

  static Map<String, String> settings(Dice dice) {
    var usual = new TreeMap<String, String>();
    var tight = new TreeMap<String, String>();
    usual.put("group.heartbeat-interval", "250ms");
    usual.put("group.session-timeout", "2s");
    usual.put("transactions.timeout", "5s");
    tight.put("transactions.timeout", dice.scale(300, 3000) + "ms");
    tight.put("transactions.request-timeout", dice.scale(200, 3000) + "ms");
    tight.put("group.commit-timeout", dice.scale(100, 3000) + "ms");
    tight.put("coordinators.snapshot-after", dice.scale(100, 4000) + "B");
    tight.put("partition.cache-size", dice.scale(1, 10_000) + "B");
    tight.put("partition.index-cache-size", dice.scale(1, 1000) + "B");
    tight.put("partition.max-open-segments", "2");
    tight.put("partition.max-reopen-backoff", dice.scale(50, 1000) + "ms");
    tight.put("producer.delivery-timeout", dice.scale(100, 3000) + "ms");
    tight.put("producer.buffer-size", dice.scale(8000, 200_000) + "B");
    tight.put("consumer.fetch-size", dice.scale(100, 10_000) + "B");
    tight.put("consumer.commit-interval", dice.scale(100, 500) + "ms");
    tight.put("table.fetch-size", dice.scale(100, 10_000) + "B");
    tight.put("compactor.min-backoff", dice.scale(10, 500) + "ms");
    // A share of the heap would make the run depend on the JVM.
    usual.put("partition.cache-size", "16MiB");
    usual.put("producer.buffer-size", "16MiB");
    usual.put("consumer.total-buffer-size", "16MiB");
    usual.put("compactor.key-memory", "1MiB");
    tight.forEach(
        (name, value) -> {
          if (dice.oneIn(2)) {
            usual.put(name, value);
          }
        });
    return usual;
  }

  private static TopicSpec<String, byte[]> topic(String name, Dice dice) {
    var spec = TopicSpec.of(name, Codec.utf8(), Codec.bytes()).partitions(dice.between(1, 3));
    if (dice.oneIn(3)) {
      spec = spec.durability(Durability.MEMORY).setting("flush.ms", text(dice.scale(50, 5000)));
    }
    if (!dice.oneIn(4)) {
      spec = spec.setting("segment.bytes", text(dice.scale(500, 20_000)));
    }
    if (dice.oneIn(3)) {
      spec = spec.setting("segment.ms", text(dice.scale(200, 3000)));
    }
    if (dice.oneIn(3)) {
      spec = spec.compression(dice.oneOf(List.of(Compression.values())));
    }
    boolean compacted = dice.oneIn(2);
    if (compacted) {
      spec = compacted(spec, dice);
    }
    if (dice.oneIn(4)) {
      spec = spec.setting("cleanup.policy", compacted ? "compact,delete" : "delete");
      spec =
          dice.oneIn(2)
              ? spec.retention(dice.ms(500, 5000))
              : spec.setting("retention.bytes", text(dice.scale(1000, 20_000)));
    }
    return spec;
  }

  private static TopicSpec<String, byte[]> compacted(TopicSpec<String, byte[]> plain, Dice dice) {
    var spec =
        plain
            .compacted()
            .setting("delete.retention.ms", text(dice.oneIn(4) ? 3_600_000 : dice.scale(5, 3000)))
            .setting("min.cleanable.dirty.ratio", dice.oneOf(List.of("0.1", "0.5", "0.9")));
    if (dice.oneIn(4)) {
      spec = spec.keepHistory(dice.ms(10, 300));
    }
    return dice.oneIn(2)
        ? spec.setting("max.compaction.lag.ms", text(dice.scale(300, 2000)))
        : spec;
  }

  private static Workload withClients(Workload bare, String topic, Dice dice) {
    var workload = dice.oneIn(3) ? bare : bare.table(topic);
    for (int i = dice.between(1, 2); i > 0; i--) {
      workload = workload.with(writer(topic, dice));
    }
    if (dice.oneIn(2)) {
      workload = workload.with(vary(Consumer.reader(topic), workload.length(), dice));
    }
    // A group may span topics, so its name tells how it commits.
    var commit = dice.oneIn(2) ? CommitMode.AFTER : dice.oneOf(List.of(CommitMode.values()));
    var member = Consumer.member(topic, "g-" + commit).commit(commit);
    if (dice.oneIn(2)) {
      // A log that was cut grows back meanwhile, past the group's position.
      member = member.returnsAfter(dice.ms(500, 3000));
    }
    for (int i = dice.between(0, 4); i > 0; i--) {
      workload = workload.with(vary(member, workload.length(), dice));
    }
    return workload;
  }

  private static Writer writer(String topic, Dice dice) {
    int count = dice.scale(3, 100);
    var sizes = Sizes.between(0, dice.scale(20, 400));
    return Writer.to(topic)
        .keys(
            dice.oneOf(List.of(Keys.uniform(count), Keys.zipf(count, 1), Keys.hot(count, 1, 0.7))))
        .sizes(dice.oneIn(4) ? sizes.mixedWith(Sizes.between(1000, 5000), 0.05) : sizes)
        .rate(
            dice.oneIn(2)
                ? Rate.steady(dice.scale(5, 50))
                : Rate.bursts(dice.scale(2, 20), dice.ms(200, 1500)))
        .deletes(dice.oneOf(List.of(0.0, 0.1, 0.4)))
        .outOfOrder(dice.oneIn(3) ? dice.ms(10, 100_000) : Duration.ZERO);
  }

  private static Consumer vary(Consumer plain, Duration length, Dice dice) {
    var start = dice.oneIn(2) ? Duration.ZERO : dice.time(Duration.ZERO, length);
    var consumer = plain.joinsAt(start).slow(dice.oneIn(3) ? Duration.ZERO : dice.ms(1, 300));
    var time = dice.time(start, length);
    return dice.oneOf(
        List.of(
            consumer,
            consumer,
            consumer.leavesAt(time),
            consumer.crashesAt(time),
            consumer.hangsAt(time)));
  }

  private static String text(int number) {
    return Integer.toString(number);
  }
}
