package dev.suvanto.reading;

import static dev.suvanto.reading.Shop.range;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a subscription holds is seen by deleting the logs: it can hand over only what it has. */
class BufferLimitTest {
  private static final int PARTITIONS = 50;
  private static final int BATCH_ENTRIES = 100;

  /** A batch is about 1.5 kB, so either limit has room for three of each of two readers. */
  @ParameterizedTest
  @ValueSource(strings = {"buffer-size = 5000", "total-buffer-size = 10000"})
  void holdsNoMoreThanItsBudgetWhetherBehindOrCaughtUp(String limit) {
    var shop =
        new Shop(
            1, "suvanto.consumer { fetch-size = 1000, " + limit + " }", Shop.orders(PARTITIONS));
    var caughtUp = new Gate(shop);
    var behind = new Gate(shop);
    shop.await(shop.reader().skipDeleted().forEachAsync(caughtUp).ready());
    var late = shop.reader().skipDeleted().forEachAsync(behind);
    late.pause();
    shop.sim.settle();
    fill(shop);
    late.resume();
    shop.sim.settle();
    range(0, PARTITIONS).forEach(partition -> shop.deleteBefore(partition, BATCH_ENTRIES));

    for (var gate : List.of(caughtUp, behind)) {
      gate.open();
      assertThat(gate.started).hasSizeBetween(2 * BATCH_ENTRIES, 4 * BATCH_ENTRIES);
    }
  }

  @Test
  void everyPartitionIsReadThroughABudgetSmallerThanOneBatch() {
    var shop = new Shop(1, "suvanto.consumer.buffer-size = 10", Shop.orders(PARTITIONS));
    var gate = new Gate(shop);
    shop.await(shop.group().forEachAsync(gate).ready());
    shop.sim.settle();
    fill(shop);
    gate.open();

    assertThat(gate.started.stream().sorted()).isEqualTo(range(0, PARTITIONS * BATCH_ENTRIES));
  }

  private static void fill(Shop shop) {
    for (int partition = 0; partition < PARTITIONS; partition++) {
      shop.send(partition, partition * BATCH_ENTRIES, (partition + 1) * BATCH_ENTRIES);
    }
  }
}
