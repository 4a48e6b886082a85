package dev.suvanto.bench.survey;

import dev.suvanto.bench.harness.ChildJvm;
import dev.suvanto.bench.harness.KafkaSide;
import dev.suvanto.bench.harness.Method;
import dev.suvanto.bench.harness.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.tools.ConsoleProducer;
import org.apache.kafka.tools.consumer.ConsoleConsumer;

/**
 * Lines of text through whole commands, each in a new JVM: Suvanto's on a directory, and Kafka's
 * console tools on a warm broker. Every round writes and reads, and one of the two is timed.
 */
record Command(String name, Load<String> load, boolean writes) implements Survey.Row {
  @Override
  public double suvanto(Method method) throws Exception {
    var files = new Lines(new Input<>(load, method), method.newDirectory());
    var data = "--data=" + method.newDirectory();
    return method.median(
        0,
        () -> {
          var topic = "topic-" + UUID.randomUUID();
          files.run(
              launcher(
                  "topic",
                  "create",
                  topic,
                  data,
                  "--partitions=" + load.partitions(),
                  "--config=durability=memory"));
          var written = files.run(launcher("produce", topic, data, "--format=lines"));
          var read = files.run(launcher("consume", topic, data));
          files.checkOutput();
          files.run(launcher("topic", "delete", topic, data));
          return writes ? written : read;
        });
  }

  @Override
  public double peer(Method method) throws Exception {
    var files = new Lines(new Input<>(load, method), method.newDirectory());
    var side = Survey.broker(method);
    var server = "--bootstrap-server=" + side.clientSettings().get("bootstrap.servers");
    return method.median(
        1,
        () -> {
          var topic = side.createTopic(load.partitions(), Map.of());
          var written =
              files.run(
                  ChildJvm.command(
                      List.of(),
                      ConsoleProducer.class,
                      server,
                      "--topic=" + topic,
                      "--batch-size=262144",
                      "--timeout=" + KafkaSide.THROUGHPUT_LINGER_MS));
          var read =
              files.run(
                  ChildJvm.command(
                      List.of(),
                      ConsoleConsumer.class,
                      server,
                      "--topic=" + topic,
                      "--from-beginning",
                      "--max-messages=" + files.count,
                      "--command-property=max.poll.records=10000"));
          files.checkOutput();
          side.deleteTopic(topic);
          return writes ? written : read;
        });
  }

  /** It names itself in this property when it starts the benchmarks. */
  private static ProcessBuilder launcher(String... arguments) {
    var script = System.getProperty("suvanto-launcher", "bin/suvanto");
    return new ProcessBuilder(Stream.concat(Stream.of(script), Stream.of(arguments)).toList());
  }

  /** The standard input and output of every command. */
  private static final class Lines {
    private final int count;
    private final Path in;
    private final Path out;
    private final Path errors;

    Lines(Input<String> input, Path directory) throws IOException {
      count = input.count();
      in =
          Files.write(
              directory.resolve("in"), IntStream.range(0, count).mapToObj(input::value).toList());
      out = directory.resolve("out");
      errors = directory.resolve("errors");
    }

    Sample run(ProcessBuilder command) throws IOException, InterruptedException {
      long start = System.nanoTime();
      var process =
          command
              .redirectInput(in.toFile())
              .redirectOutput(out.toFile())
              .redirectError(errors.toFile())
              .start();
      try {
        if (!process.waitFor(5, TimeUnit.MINUTES) || process.exitValue() != 0) {
          throw new IOException("A command failed: " + Files.readString(errors));
        }
        return Sample.rate(count, start);
      } finally {
        process.destroyForcibly();
      }
    }

    void checkOutput() throws IOException {
      try (Stream<String> lines = Files.lines(out)) {
        Method.check(
            "The number of lines printed",
            lines.filter(line -> line.contains("Order[")).count(),
            count);
      }
    }
  }
}
