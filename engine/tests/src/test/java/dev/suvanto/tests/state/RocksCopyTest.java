package dev.suvanto.tests.state;

import static dev.suvanto.tests.state.Holder.PIPELINE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Suvanto;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.state.Backend;
import dev.suvanto.streams.state.KeyValueStore;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.local.NodeState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RocksCopyTest {
  private static final int KEYS = 1_000;
  private static final StoreSpec<KeyValueStore<Long, Long>> SQUARES =
      StoreSpec.keyValue("squares", Codec.int64(), Codec.int64()).on(Backend.rocksDb());

  @TempDir Path directory;

  @Test
  void itsFilesAreUsedAfterARestartUnlessTheyAreDamaged() throws IOException {
    try (var engine = Suvanto.open(directory)) {
      var holder = open(engine);
      for (long key = 0; key < KEYS; key++) {
        holder.store().put(key, key * key, 0);
      }
      holder.commit();
      holder.store().put(7L, -1L, 0);
      holder.close();
    }
    try (var engine = Suvanto.open(directory)) {
      assertThat(replayedToRead(engine)).isZero();

      try (var files = Files.walk(directory)) {
        var table = files.filter(file -> file.toString().endsWith(".sst")).findAny().orElseThrow();
        byte[] bytes = Files.readAllBytes(table);
        bytes[bytes.length / 3] ^= 1;
        Files.write(table, bytes);
      }
      assertThat(replayedToRead(engine)).isEqualTo(KEYS);
    }
  }

  private static long replayedToRead(Suvanto engine) {
    var holder = open(engine);
    for (long key = 0; key < KEYS; key++) {
      assertThat(holder.store().get(key)).isEqualTo(key * key);
    }
    holder.close();
    return holder.state.replayedRecords();
  }

  private static Holder<KeyValueStore<Long, Long>> open(Suvanto engine) {
    return new Holder<>(
            engine, RocksCopyTest::join, SQUARES, NodeState.changelog(PIPELINE, SQUARES, 1), 0)
        .restored();
  }

  private static <T> T join(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }
}
