package dev.suvanto.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Durability;
import dev.suvanto.Position;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a seeded run cannot show: real threads that race on one transaction. */
class TransactionThreadsTest {
  private static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().orTimeout(60, TimeUnit.SECONDS).join();
  }

  @Test
  void aSendThatRacesWithTheCommitIsPartOfItOrRefused(@TempDir Path directory) {
    try (var engine = Suvanto.open(directory)) {
      var topic =
          engine.topic(
              TopicSpec.of("numbers", Codec.int64(), Codec.int64())
                  .partitions(16)
                  .durability(Durability.MEMORY));
      var writer = engine.transactor("writer");
      var numbers = new AtomicLong();
      var sends = new ConcurrentHashMap<Long, CompletionStage<Position>>();
      for (int round = 0; round < 500; round++) {
        var transaction = writer.begin();
        Runnable sender =
            () -> {
              for (int i = 0; i < 40; i++) {
                long number = numbers.incrementAndGet();
                sends.put(number, transaction.send(topic, number, number));
              }
            };
        var racing = CompletableFuture.runAsync(sender);
        sender.run();
        var committed = transaction.commit();
        await(racing);
        if (round % 3 == 0) {
          await(committed);
        }
      }
      await(writer.close());

      var acknowledged = new HashSet<Long>();
      sends.forEach(
          (number, stage) -> {
            if (await(stage.handle((position, refusal) -> refusal == null))) {
              acknowledged.add(number);
            }
          });
      var read = new ArrayList<Long>();
      await(topic.reader().stopAtEnd().forEach(entry -> read.add(entry.value())).done());
      assertThat(read).hasSameSizeAs(acknowledged).hasSizeGreaterThanOrEqualTo(20_000);
      assertThat(acknowledged.equals(new HashSet<>(read))).isTrue();
    }
  }
}
