package dev.suvanto.tests.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Start;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.job.Job;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A lone node is killed again and again while records arrive and a pipeline counts them. */
class LoneNodeKillTest {
  private static final int KILLS = 4;
  private static final int HEAP_MB = 256;
  private static final TopicSpec<Integer, String> WORDS =
      TopicSpec.of("words", Codec.int32(), Codec.utf8()).partitions(4);
  private static final TopicSpec<String, Long> COUNTS =
      TopicSpec.of("counts", Codec.utf8(), Codec.int64());

  @Test
  @Tag("integration")
  void everyCountIsExact(@TempDir Path scratch) throws IOException {
    String data = scratch.resolve("data").toString();
    for (int round = 1; round <= KILLS; round++) {
      try (var node = new Child(Node.class, HEAP_MB, scratch.resolve(round + ".log"), data)) {
        assertThat(node.ask(Integer.toString(round * 100))).isEqualTo("counting");
      }
    }
    try (var node = new Child(Node.class, HEAP_MB, scratch.resolve("last.log"), data)) {
      assertThat(node.ask("check")).isEqualTo("exact");
    }
  }

  /** Sends for ever and answers after so many new counts, or checks the counts. */
  static final class Node {
    private Node() {}

    public static void main(String[] arguments) {
      var engine = Suvanto.open(Path.of(arguments[0]));
      var pipeline =
          Pipeline.named("words").from(WORDS).groupBy(word -> word).count("n").to(COUNTS);
      var job = engine.run(pipeline);
      Child.serve(line -> line.equals("check") ? check(engine, job) : load(engine, line));
    }

    private static String load(Suvanto engine, String updates) {
      var left = new AtomicInteger(Integer.parseInt(updates));
      var counting = new CompletableFuture<String>();
      engine
          .topic(COUNTS)
          .reader()
          .startAt(Start.newest())
          .forEach(
              entry -> {
                if (left.decrementAndGet() == 0) {
                  counting.complete("counting");
                }
              });
      new Thread(
              () -> {
                for (int i = 0; ; i++) {
                  var sent = engine.topic(WORDS).send(i, "w" + i % 37);
                  if (i % 100 == 0) {
                    await(sent);
                  }
                }
              })
          .start();
      return counting.join();
    }

    private static String check(Suvanto engine, Job job) {
      await(job.caughtUp());
      Map<String, Long> stored = new TreeMap<>();
      Map<String, Long> counted = new TreeMap<>();
      var words = engine.topic(WORDS).reader().stopAtEnd();
      await(words.forEach(entry -> add(stored, entry.value())).done());
      var counts = engine.topic(COUNTS).reader().stopAtEnd();
      await(
          counts
              .forEach(
                  entry -> {
                    Long before = counted.put(entry.key(), entry.value());
                    assertThat(entry.value()).isGreaterThan(before == null ? 0 : before);
                  })
              .done());
      assertThat(counted).hasSize(37).isEqualTo(stored);
      return "exact";
    }

    private static synchronized void add(Map<String, Long> counts, String word) {
      counts.merge(word, 1L, Long::sum);
    }

    private static <T> T await(CompletionStage<T> stage) {
      return stage.toCompletableFuture().join();
    }
  }
}
