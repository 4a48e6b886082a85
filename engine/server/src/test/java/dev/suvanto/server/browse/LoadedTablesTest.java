package dev.suvanto.server.browse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.pekko.actor.ActorSystem;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadedTablesTest {
  @ParameterizedTest
  @CsvSource({"PT1H, 20000", "PT0S, 1"})
  void aTableIsFreedOnceIdleIfItOutgrowsItsBudgetOrItsLease(
      Duration lease, int growth, @TempDir Path folder) {
    var system = ActorSystem.create();
    try (var engine = Suvanto.open(folder)) {
      var topic = engine.topic(TopicSpec.of("people", Codec.utf8(), Codec.utf8()));
      topic.send("ada", "36").toCompletableFuture().join();
      var tables = new LoadedTables(10_000, lease);
      var answered = new CompletableFuture<Void>();
      tables.open(engine, "people", Errand.until(answered, system)).toCompletableFuture().join();
      topic.send("bob", "v".repeat(growth)).toCompletableFuture().join();
      tables.review();
      assertThat(tables.loadedBytes()).isPositive();

      answered.complete(null);
      await()
          .untilAsserted(
              () -> {
                tables.review();
                assertThat(tables.loadedBytes()).isZero();
              });
    } finally {
      system.terminate();
    }
  }
}
