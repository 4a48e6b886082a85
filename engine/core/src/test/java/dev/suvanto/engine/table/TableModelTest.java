package dev.suvanto.engine.table;

import static dev.suvanto.engine.table.Mirror.contentOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Outgoing;
import dev.suvanto.SimulatedEngine;
import dev.suvanto.engine.producer.Partitioner;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class TableModelTest {
  private record Written(String key, String value, int partition, long timestampMs) {}

  @Property(tries = 25, seed = "43")
  void agreesWithAModelWhateverTheOrderOfEvents(@ForAll long seed) {
    var random = new SplittableRandom(seed);
    var sim = new SimulatedEngine(seed, 0, "suvanto.table.fetch-size = 200");
    int partitions = 1 + random.nextInt(4);
    var spec = TableTest.PRICES.partitions(partitions);
    var log = new ArrayList<Written>();
    int strayPercent = random.nextBoolean() ? 0 : random.nextInt(40);

    for (int life = 0; life < 3; life++) {
      var topic = sim.topic(spec);
      var table = sim.engine().table(spec);
      var mirror = new Mirror();
      var subscription = table.subscribeWithContent(mirror);
      for (int step = 0; step < 120; step++) {
        var key = "k" + random.nextInt(25);
        var value = random.nextInt(4) == 0 ? null : "v" + log.size();
        long timestampMs = random.nextInt(30);
        var record = Outgoing.of(key, value).at(Instant.ofEpochMilli(timestampMs));
        if (random.nextInt(100) < strayPercent) {
          record = record.toPartition(random.nextInt(partitions));
        }
        var position = sim.await(topic.send(record));
        log.add(new Written(key, value, position.partition(), timestampMs));

        int choice = random.nextInt(100);
        long timeMs = random.nextInt(30);
        var time = Instant.ofEpochMilli(timeMs);
        if (choice < 10 && strayPercent == 0 && partitions == spec.partitionCount().orElseThrow()) {
          assertThat(sim.await(table.getAtLeast(key, position)))
              .isEqualTo(Optional.ofNullable(value));
        } else if (choice < 14) {
          assertThat(contentOf(sim.await(table.asOf(time))))
              .isEqualTo(expected(log, partitions, timeMs));
        } else if (choice < 22) {
          assertThat(sim.await(table.getAsOf(key, time)).orElse(null))
              .isEqualTo(expected(log, partitions, timeMs).get(key));
        } else if (choice < 28) {
          try (var another = sim.await(sim.engine().table(spec).ready())) {
            assertThat(contentOf(another)).isEqualTo(expected(log, partitions, Long.MAX_VALUE));
          }
        } else if (choice == 28 && seed % 2 == 0) {
          sim.await(sim.context().node().catalog().addPartitions("prices", ++partitions, true));
          sim.settle();
        }
      }
      sim.settle();
      assertThat(subscription.done().toCompletableFuture()).isNotDone();
      assertThat(contentOf(table)).isEqualTo(expected(log, partitions, Long.MAX_VALUE));
      assertThat(mirror.content).isEqualTo(contentOf(table));
      sim.crash();
    }
  }

  private static Map<String, String> expected(List<Written> log, int partitions, long timeMs) {
    var lastByPartition = new HashMap<String, Map<Integer, Written>>();
    for (var written : log) {
      if (written.timestampMs() <= timeMs) {
        lastByPartition
            .computeIfAbsent(written.key(), key -> new HashMap<>())
            .put(written.partition(), written);
      }
    }
    var content = new TreeMap<String, String>();
    lastByPartition.forEach(
        (key, versions) -> {
          int home = Partitioner.partitionOf(key.getBytes(UTF_8), 0, key.length(), partitions);
          versions.values().stream()
              .max(
                  Comparator.comparingLong(Written::timestampMs)
                      .thenComparing(written -> written.partition() == home)
                      .thenComparingInt(Written::partition))
              .map(Written::value)
              .ifPresent(value -> content.put(key, value));
        });
    return content;
  }
}
