package dev.suvanto.tests;

import static dev.suvanto.tests.KilledWriter.COMPACTED;
import static dev.suvanto.tests.KilledWriter.COPY;
import static dev.suvanto.tests.KilledWriter.DISK;
import static dev.suvanto.tests.KilledWriter.KEYS;
import static dev.suvanto.tests.KilledWriter.LEFT;
import static dev.suvanto.tests.KilledWriter.MEMORY;
import static dev.suvanto.tests.KilledWriter.RIGHT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.suvanto.Entry;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Kills a real JVM with SIGKILL while it starts, recovers, appends, transacts and compacts. */
class KillTest {
  private static final int KILLED = 128 + 9;
  private static final int ROUNDS_PER_CHECK = 25;

  /** A record's round and number, in the order of writing. */
  private record Stamp(int round, int number) implements Comparable<Stamp> {
    static Stamp of(Entry<Integer, String> entry) {
      var parts = entry.value().split(" ", 3);
      var stamp = new Stamp(Integer.parseInt(parts[0]), Integer.parseInt(parts[1]));
      if (!entry.value().equals(KilledWriter.value(stamp.round, stamp.number))
          || entry.key() != stamp.number % KEYS) {
        throw new AssertionError("Nobody wrote " + entry);
      }
      return stamp;
    }

    @Override
    public int compareTo(Stamp other) {
      return round != other.round ? round - other.round : number - other.number;
    }
  }

  @TempDir Path scratch;

  /** For each round, how many records of each topic were acknowledged. */
  private final List<Map<String, Integer>> acknowledged = new ArrayList<>();

  @Test
  @Tag("integration")
  void aFewKillsLoseAndRepeatNothing() throws Exception {
    killRepeatedly(8, 1);
  }

  @Test
  @Tag("soak")
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  void twoHundredKillsLoseAndRepeatNothing() throws Exception {
    killRepeatedly(200, Long.getLong("seed", 2));
  }

  private void killRepeatedly(int rounds, long seed) throws Exception {
    var random = new SplittableRandom(seed);
    long startUpMs = 0;
    for (int round = 0; round < rounds; round++) {
      // One kill in three comes during the start, which is also the recovery from the last kill.
      if (round % 3 == 2) {
        runAndKill(round, KilledWriter.OPENING, random.nextLong(startUpMs));
      } else {
        startUpMs =
            runAndKill(round, KilledWriter.ACKNOWLEDGED + " " + LEFT.name(), random.nextLong(500));
      }
      if (round % ROUNDS_PER_CHECK == ROUNDS_PER_CHECK - 1 || round == rounds - 1) {
        check();
      }
    }
    for (var spec : List.of(DISK, MEMORY, COMPACTED, LEFT)) {
      long total = acknowledged.stream().mapToLong(r -> r.getOrDefault(spec.name(), 0)).sum();
      assertThat(total).as("acknowledged in %s", spec.name()).isPositive();
      System.out.printf("%d kills: %,d acknowledged in %s%n", rounds, total, spec.name());
    }
  }

  /** Gives how long the child took to print its cue. */
  private long runAndKill(int round, String cue, long thenMs) throws Exception {
    var output = scratch.resolve("output");
    var child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                KilledWriter.class.getName(),
                scratch.resolve("data").toString(),
                Integer.toString(round))
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    long start = System.nanoTime();
    long untilCueMs;
    try {
      await()
          .atMost(Duration.ofMinutes(1))
          .pollInterval(Duration.ofMillis(5))
          .until(() -> !child.isAlive() || Files.readString(output).contains(cue));
      untilCueMs = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
      child.waitFor(thenMs, TimeUnit.MILLISECONDS);
    } finally {
      child.destroyForcibly().waitFor();
    }
    assertThat(child.exitValue()).as(() -> complaints(output)).isEqualTo(KILLED);
    var counts = new HashMap<String, Integer>();
    for (var line : Files.readAllLines(output, UTF_8)) {
      if (line.startsWith(KilledWriter.ACKNOWLEDGED) && line.endsWith(" .")) {
        var parts = line.split(" ", -1);
        counts.put(parts[1], Integer.valueOf(parts[2]));
      }
    }
    acknowledged.add(counts);
    return untilCueMs;
  }

  private static String complaints(Path output) {
    try {
      return Files.readString(output).replaceAll("(?m)^acknowledged .*\\n", "");
    } catch (IOException e) {
      return e.toString();
    }
  }

  private void check() {
    try (var engine = Suvanto.open(scratch.resolve("data"))) {
      checkEveryRecord(engine, DISK);
      checkEveryRecord(engine, MEMORY);
      checkLatestValues(engine);
      checkTransactions(engine);
    }
  }

  private void checkTransactions(Suvanto engine) {
    engine.transactor("writer").ready().toCompletableFuture().join();
    await().until(() -> engine.admin().listTransactions().toCompletableFuture().join().isEmpty());
    var committed = checkEveryRecord(engine, LEFT);
    assertThat(recordsOf(engine, RIGHT)).isEqualTo(committed);
    KilledWriter.copy(engine, engine.topic(LEFT).group("copy").stopAtEnd())
        .done()
        .toCompletableFuture()
        .join();
    assertThat(recordsOf(engine, COPY)).isEqualTo(committed);
  }

  /** The numbers of each round. */
  private static Map<Integer, BitSet> recordsOf(Suvanto engine, TopicSpec<Integer, String> spec) {
    var found = new HashMap<Integer, BitSet>();
    readInOrder(
        engine,
        spec,
        stamp -> found.computeIfAbsent(stamp.round, r -> new BitSet()).set(stamp.number));
    return found;
  }

  private Map<Integer, BitSet> checkEveryRecord(Suvanto engine, TopicSpec<Integer, String> spec) {
    var found = recordsOf(engine, spec);
    for (int round = 0; round < acknowledged.size(); round++) {
      assertThat(found.getOrDefault(round, new BitSet()).nextClearBit(0))
          .as("the first record of round %d that %s lacks", round, spec.name())
          .isGreaterThanOrEqualTo(acknowledged.get(round).getOrDefault(spec.name(), 0));
    }
    return found;
  }

  private void checkLatestValues(Suvanto engine) {
    var latest = new HashMap<Integer, Stamp>();
    readInOrder(engine, COMPACTED, stamp -> latest.put(stamp.number % KEYS, stamp));
    for (int round = 0; round < acknowledged.size(); round++) {
      int count = acknowledged.get(round).getOrDefault(COMPACTED.name(), 0);
      for (int number = Math.max(0, count - KEYS); number < count; number++) {
        assertThat(latest.get(number % KEYS)).isGreaterThanOrEqualTo(new Stamp(round, number));
      }
    }
  }

  /** Stamps must rise strictly within a partition, which rules out a duplicate too. */
  private static void readInOrder(
      Suvanto engine, TopicSpec<Integer, String> spec, Consumer<Stamp> found) {
    var last = new HashMap<Integer, Stamp>();
    var disorder = new ArrayList<String>();
    engine
        .topic(spec)
        .reader()
        .stopAtEnd()
        .forEach(
            entry -> {
              var stamp = Stamp.of(entry);
              var before = last.put(entry.partition(), stamp);
              if (before != null && before.compareTo(stamp) >= 0) {
                disorder.add(entry.position() + " holds " + stamp + " after " + before);
              }
              found.accept(stamp);
            })
        .done()
        .toCompletableFuture()
        .join();
    assertThat(disorder).isEmpty();
  }
}
