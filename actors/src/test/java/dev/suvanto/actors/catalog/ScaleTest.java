package dev.suvanto.actors.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.catalog.NodeChange.Drain;
import dev.suvanto.actors.catalog.NodeInfo.State;
import dev.suvanto.actors.network.Encoder;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Placement, failover, growth and a drain at 100 nodes in 5 racks, with 50,000 partitions. */
class ScaleTest {
  private final Ledger ledger = new Ledger().join(100, "a", "b", "c", "d", "e");

  private void assertEven() {
    var replicas = ledger.spread(NodeLoad::replicas);
    var leaders = ledger.spread(NodeLoad::leaders);
    assertThat(replicas.getSum()).isEqualTo(150_000);
    assertThat(replicas.getMax() - replicas.getMin()).isLessThanOrEqualTo(2);
    assertThat(leaders.getMax() - leaders.getMin()).isLessThanOrEqualTo(2);
    assertThat(ledger.mostReceiving).isLessThanOrEqualTo(Ledger.MOVES_PER_NODE);
    assertThat(ledger.partitions().filter(at -> racksOf(at) != 3)).isEmpty();
  }

  private long racksOf(PartitionInfo partition) {
    return partition.inSync().stream().map(id -> ledger.node(id).rack()).distinct().count();
  }

  @Test
  void staysEvenWithFewMoves() {
    for (int topic = 0; topic < 500; topic++) {
      ledger.create("t" + topic, 100, Map.of());
    }
    ledger.settle();
    assertEven();
    assertThat(ledger.copies).isLessThan(600);
    var snapshot = new Encoder();
    StateFormat.write(snapshot, ledger.state);
    assertThat(snapshot.sizeBytes()).isLessThan(3_200_000);

    long version = ledger.state.version();
    ledger.mark(17, State.UNREACHABLE);
    assertThat(ledger.state.version()).isEqualTo(version + 1);
    assertThat(ledger.partitions().filter(at -> !at.hasLeader() || at.leader() == 17)).isEmpty();
    assertThat(ledger.spread(NodeLoad::leaders).getMax()).isLessThanOrEqualTo(520);

    ledger.restart(17, false);
    assertThat(ledger.settle()).isLessThanOrEqualTo(2);
    assertThat(ledger.copies).isZero();
    assertEven();

    assertThat(ledger.join(1, "a").settle()).isLessThanOrEqualTo(105);
    assertThat(ledger.copies).isBetween(1_485, 1_600);
    assertEven();

    ledger.apply(new Drain(42, true));
    assertThat(ledger.settle()).isLessThanOrEqualTo(50);
    assertThat(ledger.copies).isBetween(1_485, 2_700);
    assertThat(ledger.state.load(42)).isEqualTo(NodeLoad.NONE);
    assertEven();
  }
}
