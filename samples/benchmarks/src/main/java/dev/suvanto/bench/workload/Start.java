package dev.suvanto.bench.workload;

import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.bench.harness.ChildJvm;
import dev.suvanto.bench.harness.KafkaSide;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Records;
import dev.suvanto.bench.harness.Sample;
import dev.suvanto.bench.harness.SuvantoSide;
import dev.suvanto.bench.harness.Unit;
import dev.suvanto.bench.harness.Workload;
import dev.suvanto.codec.Codec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * From a new JVM and an empty directory to the first acknowledgement. Kafka's clients run in this
 * JVM, already warm, and do not wait for the disk; Suvanto does.
 */
public record Start(String name, double floor) implements Workload {
  private static final String ACKNOWLEDGED = "acknowledged at ";

  @Override
  public Unit unit() {
    return Unit.MILLISECONDS;
  }

  @Override
  public double suvanto(Method method) throws Exception {
    return method.median(1, () -> firstAcknowledgement(method.newDirectory()));
  }

  /** Starts a JVM on the directory, which must not yet hold the topic that it writes to. */
  public static Sample firstAcknowledgement(Path directory)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    try (var jvm = new ChildJvm(List.of(), FirstSend.class, directory.toString())) {
      double offset = jvm.awaitFigure(ACKNOWLEDGED);
      var sample = Sample.millisSince(start);
      Method.check("The first offset", (long) offset, 0);
      return sample;
    }
  }

  @Override
  public double peer(Method method) throws Exception {
    return method.median(
        1,
        () -> {
          long start = System.nanoTime();
          try (var side = new KafkaSide(method);
              var producer = side.producer(0)) {
            var topic = side.requestTopic(SuvantoSide.PARTITIONS, Map.of());
            var record = new ProducerRecord<>(topic, 1L, new byte[Records.VALUE_BYTES]);
            long offset = producer.send(record).get().offset();
            var sample = Sample.millisSince(start);
            Method.check("The first offset", offset, 0);
            return sample;
          }
        });
  }

  /** The program that is timed. */
  public static final class FirstSend {
    private FirstSend() {}

    public static void main(String[] arguments) {
      try (var engine = Suvanto.open(Path.of(arguments[0]))) {
        var spec =
            TopicSpec.of("first", Codec.int64(), Codec.bytes()).partitions(SuvantoSide.PARTITIONS);
        var sent = engine.topic(spec).send(1L, new byte[Records.VALUE_BYTES]);
        System.out.println(ACKNOWLEDGED + sent.toCompletableFuture().join().offset());
      }
    }
  }
}
