package dev.suvanto.bench.limit;

import static dev.suvanto.bench.harness.SuvantoSide.await;

import dev.suvanto.Durability;
import dev.suvanto.Suvanto;
import dev.suvanto.Topic;
import dev.suvanto.bench.harness.ChildJvm;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Records;
import dev.suvanto.bench.harness.Sample;
import dev.suvanto.bench.harness.SuvantoSide;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;

/** One node with a thousand partitions, all of which hold records. */
public final class ManyPartitions {
  private static final int PARTITIONS = 1_000;
  private static final int RECORDS = 5_000_000;
  private static final int FIRST_RECORDS_EACH = 20;
  private static final int FIRST_FORCE_MS = 2_000;
  private static final int WARM_UPS = 4;
  private static final String FOUND = "records found ";
  private static final Duration QUIET = Duration.ofSeconds(10);

  private ManyPartitions() {}

  /** Records a second to a new topic, once each of its partitions has made its first file. */
  public static double produce(Method method) throws Exception {
    var records = records(method);
    var first = Records.distinct(FIRST_RECORDS_EACH * method.scaled(PARTITIONS));
    var sent = records.all();
    first.addTo(sent);
    try (var side = new SuvantoSide(method)) {
      var previous = new ArrayDeque<Topic<Long, byte[]>>();
      return method.median(
          WARM_UPS,
          () -> {
            var topic = create(side, method);
            SuvantoSide.send(topic, first);
            // As with four partitions, no force is due when the clock starts, and the last round's
            // pages have just been freed.
            Thread.sleep(method.scaled(FIRST_FORCE_MS));
            Optional.ofNullable(previous.poll()).ifPresent(side::delete);
            previous.add(topic);
            long start = System.nanoTime();
            SuvantoSide.send(topic, records);
            var sample = Sample.rate(records.count(), start);
            SuvantoSide.read(topic).checkAgainst(sent);
            return sample;
          });
    }
  }

  /** Milliseconds from a new JVM until every log is open. */
  public static double restart(Method method) throws Exception {
    try (var side = new SuvantoSide(method)) {
      var topic = fill(side, method).spec().name();
      side.engine().close();
      return method.median(
          1,
          () -> {
            long start = System.nanoTime();
            var directory = side.directory().toString();
            try (var jvm = new ChildJvm(List.of(), ManyPartitions.class, directory, topic)) {
              double found = jvm.awaitFigure(FOUND);
              var sample = Sample.millisSince(start);
              Method.check("The number of records", (long) found, method.scaled(RECORDS));
              jvm.stop();
              return sample;
            }
          });
    }
  }

  /** The share of a core that the whole JVM uses while a group waits on every partition. */
  public static double idle(Method method) throws Exception {
    try (var side = new SuvantoSide(method)) {
      var topic = fill(side, method);
      await(topic.group("idle").stopAtEnd().forEach(entry -> {}).done());
      await(topic.group("idle").forEach(entry -> {}).ready());
      long quietMs = method.scaled((int) QUIET.toMillis());
      Thread.sleep(quietMs); // The last force and the compiler finish.
      var before = processTime();
      Thread.sleep(quietMs);
      // The process clock ticks in hundredths of a second, so one tick stands for less.
      return 100.0 * Math.max(processTime().minus(before).toMillis(), 10) / quietMs;
    }
  }

  public static void main(String[] arguments) {
    try (var engine = Suvanto.open(Path.of(arguments[0]))) {
      var partitions = await(engine.admin().describeTopic(arguments[1])).partitions();
      System.out.println(
          FOUND + partitions.stream().mapToLong(p -> p.log().orElseThrow().endOffset()).sum());
    }
  }

  private static Duration processTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }

  private static Topic<Long, byte[]> create(SuvantoSide side, Method method) {
    return side.create(side.newSpec(Durability.MEMORY).partitions(method.scaled(PARTITIONS)));
  }

  private static Topic<Long, byte[]> fill(SuvantoSide side, Method method) {
    var topic = create(side, method);
    SuvantoSide.send(topic, records(method));
    return topic;
  }

  private static Records records(Method method) {
    return Records.drawn(method.scaled(RECORDS), Records.KEYS, Records.VALUE_BYTES);
  }
}
