package dev.suvanto.actors.partition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Origin;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RecentBatchesTest {
  private static final int BATCHES = 100;
  private static final long BUDGET_BYTES = 200_000;

  private final CacheBudget budget = new CacheBudget(BUDGET_BYTES);

  @Test
  void logsWithReadersShareOneBudget() {
    var logs = Stream.generate(() -> new RecentBatches(budget)).limit(4).toList();
    for (long offset = 0; offset < BATCHES; offset++) {
      for (var log : logs) {
        log.add(batchAt(offset));
        log.read(offset, offset + 1, 1);
        log.trim(offset + 1);
      }
    }
    assertThat(logs).allSatisfy(log -> assertThat(heldBytes(log)).isBetween(30_000L, 50_000L));
  }

  @Test
  void withNoReaderOnlyWhatIsUnacknowledgedStays() {
    var log = new RecentBatches(budget);
    LongStream.range(0, BATCHES).forEach(offset -> log.add(batchAt(offset)));
    log.trim(BATCHES - 30);
    assertThat(log.read(BATCHES - 31, BATCHES, Integer.MAX_VALUE)).isEmpty();
    assertThat(log.read(BATCHES - 30, BATCHES, Integer.MAX_VALUE)).hasSize(30);
  }

  private static long heldBytes(RecentBatches log) {
    return LongStream.range(0, BATCHES)
        .flatMap(offset -> log.read(offset, BATCHES, 1).stream().mapToLong(Batch::sizeBytes))
        .sum();
  }

  private static Batch batchAt(long offset) {
    var builder = new BatchBuilder(0);
    builder.append(0, null, new byte[10_000], List.of());
    var batch = builder.build(Origin.NONE, Compression.NONE);
    batch.assign(offset, 0);
    return batch;
  }
}
