package dev.suvanto.bench.limit;

import static dev.suvanto.bench.harness.SuvantoSide.await;

import dev.suvanto.Durability;
import dev.suvanto.bench.harness.ChildJvm;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Records;
import dev.suvanto.bench.harness.SuvantoSide;
import dev.suvanto.bench.harness.Tally;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;

/**
 * Jobs far larger than the heap of the JVM that runs them, on default settings. The figure is the
 * most live heap seen, after a full collection twice a second.
 */
public final class SmallHeap {
  public static final int HEAP_MB = 256;

  private static final String LIVE = "live MB ";
  private static final int CHUNK_RECORDS = 100_000;
  private static final int CHUNKS = 100;
  private static final int STREAM_VALUE_BYTES = 1_000;
  private static final int COMPACT_KEYS = 10_000_000;

  private SmallHeap() {}

  /** Sends 10 GB while a group reads them. */
  public static double stream(Method method) throws IOException, InterruptedException {
    return run(method, "stream", method.scaled(CHUNK_RECORDS));
  }

  /** Compacts ten million keys, each written twice. */
  public static double compact(Method method) throws IOException, InterruptedException {
    return run(method, "compact", method.scaled(COMPACT_KEYS));
  }

  private static double run(Method method, String job, int size)
      throws IOException, InterruptedException {
    var flags = List.of("-Xmx" + HEAP_MB + "m", "-XX:+ExitOnOutOfMemoryError");
    var directory = method.newDirectory().toString();
    try (var jvm = new ChildJvm(flags, SmallHeap.class, directory, job, Integer.toString(size))) {
      return jvm.awaitFigure(LIVE);
    }
  }

  public static void main(String[] arguments) throws IOException {
    var mostLive = new LongAccumulator(Math::max, 0);
    Runnable sample = () -> mostLive.accumulate(Heap.liveBytes());
    var sampler = Executors.newSingleThreadScheduledExecutor();
    sampler.scheduleWithFixedDelay(sample, 0, 500, TimeUnit.MILLISECONDS);
    try (var side = new SuvantoSide(Path.of(arguments[0]))) {
      int size = Integer.parseInt(arguments[2]);
      if (arguments[1].equals("stream")) {
        stream(side, size);
      } else {
        compact(side, size);
      }
    } finally {
      sampler.shutdownNow();
    }
    System.out.println(LIVE + mostLive.get() / (double) (1 << 20));
  }

  private static void stream(SuvantoSide side, int chunkRecords) {
    var chunk = Records.drawn(chunkRecords, Records.KEYS, STREAM_VALUE_BYTES);
    var topic = side.create(side.newSpec(Durability.DISK));
    var read = new Tally();
    var reading =
        topic
            .group("all")
            .stopAfter((long) CHUNKS * chunkRecords)
            .forEach(entry -> read.add(entry.key(), entry.value()));
    var sent = new Tally();
    for (int i = 0; i < CHUNKS; i++) {
      SuvantoSide.send(topic, chunk);
      chunk.addTo(sent);
    }
    await(reading.done());
    read.checkAgainst(sent);
  }

  private static void compact(SuvantoSide side, int keys) {
    var records = Records.distinct(keys);
    var topic = side.create(side.newSpec(Durability.DISK).partitions(1).compacted());
    SuvantoSide.send(topic, records);
    SuvantoSide.send(topic, records);
    await(side.engine().admin().compact(topic.spec().name()));
    SuvantoSide.read(topic).checkAgainst(records.all());
  }
}
