package dev.suvanto.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Outgoing;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The commands show what transactions have committed, and nothing of the rest. */
class CommittedReadsTest {
  private static final String FIRST = "{\"key\":\"a\",\"value\":\"first\"}";
  private static final String THIRD = "{\"key\":\"a\",\"value\":\"third\"}";

  @ParameterizedTest
  @EnumSource
  void abortedRecordsAndMarkersShowNowhere(Shell.Way way, @TempDir Path folder) {
    try (var shell = new Shell(folder, way)) {
      try (var engine = Suvanto.open(shell.data())) {
        write(engine, "first", "2024-01-01", true);
        write(engine, "second", "2024-01-02", false);
        write(engine, "third", "2024-01-03", true);
        write(engine, "fourth", "2024-01-04", false);
      }

      assertThat(shell.run("consume t --group g").lines()).hasSize(2);
      assertThat(shell.run("table t").lines()).containsExactly(THIRD);
      assertThat(shell.run("table t --as-of 2024-01-02").lines()).containsExactly(FIRST);

      shell.run("compact t").lines();
      assertThat(shell.run("consume t").lines()).singleElement().asString().contains("third");
      assertThat(shell.run("table t --as-of 2024-01-03").lines()).containsExactly(THIRD);
    }
  }

  private static void write(Suvanto engine, String value, String day, boolean commit) {
    var topic = engine.topic(TopicSpec.of("t", Codec.utf8(), Codec.utf8()).compacted());
    var transaction = engine.transactor("writer").begin();
    var record = Outgoing.of("a", value).at(Instant.parse(day + "T00:00:00Z"));
    await(transaction.send(topic, record));
    await(commit ? transaction.commit() : transaction.abort());
  }

  private static void await(CompletionStage<?> stage) {
    stage.toCompletableFuture().join();
  }
}
