package dev.suvanto.tests.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Durability;
import dev.suvanto.KeyRange;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.job.Job;
import dev.suvanto.streams.query.Paging;
import dev.suvanto.streams.state.Backend;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** On default settings, a pipeline keeps four times its heap in RocksDB, and through a kill. */
class LargeStateTest {
  private static final int HEAP_MB = 96;
  private static final int VALUE_BYTES = 1_024;
  private static final int KEYS = 4 * HEAP_MB * 1_024;
  private static final int TOUCHED_AGAIN = 8;
  private static final TopicSpec<Long, Long> TOUCHES =
      TopicSpec.of("touches", Codec.int64(), Codec.int64())
          .partitions(2)
          .durability(Durability.MEMORY);

  @Test
  @Tag("integration")
  @Timeout(value = 5, unit = TimeUnit.MINUTES)
  void everyValueIsRight(@TempDir Path scratch) throws IOException {
    String data = scratch.resolve("data").toString();
    try (var first = new Child(Node.class, HEAP_MB, scratch.resolve("first.log"), data)) {
      assertThat(first.ask("1")).isEqualTo("touched");
    }
    try (var second = new Child(Node.class, HEAP_MB, scratch.resolve("second.log"), data)) {
      assertThat(second.ask(Integer.toString(TOUCHED_AGAIN))).isEqualTo("touched");

      assertThat(Long.parseLong(second.ask("check"))).isEqualTo((4L * HEAP_MB) << 20);
    }
  }

  /** Touches every so many keys, or checks every value and says how many bytes they have. */
  static final class Node {
    private Node() {}

    public static void main(String[] arguments) {
      var engine = Suvanto.open(Path.of(arguments[0]));
      var pipeline = Pipeline.named("large").storeOn(Backend.rocksDb());
      pipeline.from(TOUCHES).groupByKey().aggregate("noise", () -> new byte[8], Node::next);
      var job = engine.run(pipeline);
      Child.serve(line -> line.equals("check") ? check(job) : touch(engine, job, line));
    }

    /** Bytes that do not compress, and depend on those before them. */
    private static byte[] next(byte[] before, long key) {
      var noise = new byte[VALUE_BYTES];
      new SplittableRandom(ByteBuffer.wrap(before).getLong() + key).nextBytes(noise);
      return noise;
    }

    private static String touch(Suvanto engine, Job job, String step) {
      var topic = engine.topic(TOUCHES);
      for (long key = 0; key < KEYS; key += Integer.parseInt(step)) {
        await(topic.whenWritable());
        topic.send(key, key);
      }
      await(topic.flush());
      await(job.caughtUp());
      return "touched";
    }

    private static String check(Job job) {
      var noise = job.queries().keyValue("noise", Codec.int64(), Codec.bytes());
      long key = 0;
      long bytes = 0;
      for (var paging = Optional.of(Paging.first(1_000)); paging.isPresent(); ) {
        var page = await(noise.range(KeyRange.all(), paging.get()));
        for (var entry : page.items()) {
          byte[] once = next(new byte[8], key);
          if (entry.key() != key
              || !Arrays.equals(entry.value(), key % TOUCHED_AGAIN == 0 ? next(once, key) : once)) {
            throw new AssertionError("Key " + key + " is missing or wrong");
          }
          key++;
          bytes += entry.value().length;
        }
        paging = page.next();
      }
      return Long.toString(bytes);
    }

    private static <T> T await(CompletionStage<T> stage) {
      return stage.toCompletableFuture().join();
    }
  }
}
