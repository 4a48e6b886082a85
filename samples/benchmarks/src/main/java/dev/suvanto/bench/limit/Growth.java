package dev.suvanto.bench.limit;

import static dev.suvanto.bench.harness.SuvantoSide.await;

import dev.suvanto.Durability;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Records;
import dev.suvanto.bench.harness.Sample;
import dev.suvanto.bench.harness.SuvantoSide;
import dev.suvanto.bench.harness.Tally;
import java.util.UUID;
import java.util.stream.IntStream;

/** How many times longer a job takes at ten times its size. */
public final class Growth {
  /** "About ten": caches and the page cache favour the smaller job. */
  public static final double BOUND = 15;

  private static final int FEW_RECORDS = 10_000;

  @FunctionalInterface
  private interface Job {
    void run(SuvantoSide side, int size);
  }

  private Growth() {}

  /** Sends records and reads them back. */
  public static double records(Method method) throws Exception {
    return ratio(
        method, 10_000_000, (side, count) -> roundTrip(side, count, SuvantoSide.PARTITIONS));
  }

  /** Creates a topic, writes to and reads from each partition, and deletes it. */
  public static double partitions(Method method) throws Exception {
    return ratio(method, 1_000, (side, count) -> roundTrip(side, 20 * count, count));
  }

  /** Sends distinct keys, compacts them and loads their table. */
  public static double keys(Method method) throws Exception {
    return ratio(
        method,
        5_000_000,
        (side, count) -> {
          var topic = side.create(side.newSpec(Durability.MEMORY).compacted());
          SuvantoSide.send(topic, Records.distinct(count));
          await(side.engine().admin().compact(topic.spec().name()));
          try (var table = await(side.engine().table(topic.spec()).ready())) {
            Method.check("The table's size", table.size(), count);
          }
          side.delete(topic);
        });
  }

  /** New groups read one topic to its end, all at once. */
  public static double groups(Method method) throws Exception {
    var records = Records.drawn(FEW_RECORDS, Records.KEYS, Records.VALUE_BYTES);
    var expected = records.all();
    return ratio(
        method,
        1_000,
        (side, count) -> {
          var topic = side.create(side.newSpec(Durability.MEMORY));
          SuvantoSide.send(topic, records);
          var reading =
              IntStream.range(0, count)
                  .mapToObj(
                      i -> {
                        var tally = new Tally();
                        return topic
                            .group("group-" + UUID.randomUUID())
                            .stopAtEnd()
                            .forEach(entry -> tally.add(entry.key(), entry.value()))
                            .done()
                            .thenRun(() -> tally.checkAgainst(expected));
                      })
                  .toList();
          reading.forEach(SuvantoSide::await);
          side.delete(topic);
        });
  }

  private static void roundTrip(SuvantoSide side, int count, int partitions) {
    var records = Records.drawn(count, Records.KEYS, Records.VALUE_BYTES);
    var topic = side.create(side.newSpec(Durability.MEMORY).partitions(partitions));
    SuvantoSide.send(topic, records);
    SuvantoSide.read(topic).checkAgainst(records.all());
    side.delete(topic);
  }

  private static double ratio(Method method, int largeSize, Job job) throws Exception {
    int large = method.scaled(largeSize);
    return time(method, large, job) / time(method, large / 10, job);
  }

  private static double time(Method method, int size, Job job) throws Exception {
    try (var side = new SuvantoSide(method)) {
      return method.median(
          2,
          () -> {
            long start = System.nanoTime();
            job.run(side, size);
            return Sample.millisSince(start);
          });
    }
  }
}
