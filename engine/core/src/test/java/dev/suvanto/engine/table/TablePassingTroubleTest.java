package dev.suvanto.engine.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Durability;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class TablePassingTroubleTest {
  private static final TopicSpec<String, Integer> COUNTS =
      TopicSpec.of("counts", Codec.utf8(), Codec.int32()).durability(Durability.MEMORY);

  private final PausingEngine sim = new PausingEngine();

  @Test
  void aLoadedTableThatIsBehindWhileItsPartitionCannotReopenGoesOnAfterwards() {
    var table = sim.await(sim.engine().table(COUNTS).ready());
    var topic = sim.engine().topic(COUNTS);
    sim.scheduler.settle();
    sim.pause("table-counts");
    for (int value = 0; value < 5; value++) {
      sim.await(topic.send("k", value));
    }
    sim.allowOne();
    sim.storage.failForces(Integer.MAX_VALUE);
    sim.scheduler.advance(Duration.ofSeconds(2));

    sim.resume();
    sim.scheduler.advance(Duration.ofSeconds(2));
    sim.storage.failForces(0);
    sim.scheduler.advance(Duration.ofMinutes(1));

    assertThat(table.get("k")).contains(4);
  }
}
