package dev.suvanto.actors.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.catalog.Change.CreateTopic;
import dev.suvanto.actors.catalog.Change.DeleteTopic;
import dev.suvanto.actors.catalog.Change.IfPresent;
import dev.suvanto.actors.catalog.NodeChange.Register;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CatalogMachineTest {
  private static final UUID CLUSTER = new UUID(77, 77);

  private static CatalogMachine machine() {
    return new CatalogMachine((id, outcomes, after) -> {});
  }

  private static byte[] entry(int node, long run, long sequence, Change change) {
    var id = new Proposal.Id(new UUID(0, node), run, sequence);
    return new Proposal(id, List.of(change)).encode();
  }

  private static byte[] start(int node, long run) {
    return entry(
        node, run, 0, new Register(new UUID(0, node), CLUSTER, 0, 0, Optional.empty(), "", true));
  }

  private static Change create(String name, int partitions) {
    return new CreateTopic(name, partitions, TopicSettings.of(Map.of()), IfPresent.REFUSE, 5);
  }

  private static Change any(SplittableRandom random) {
    var name = "t" + random.nextInt(4);
    return switch (random.nextInt(7)) {
      case 0 -> create(name, random.nextInt(-1, 40));
      case 1 -> new DeleteTopic(name);
      case 2 -> new Change.AddPartitions(name, random.nextInt(-1, 60), random.nextBoolean());
      case 3 ->
          new Change.AlterTopic(
              name, Map.of("replicas", "" + random.nextInt(1, 3)), Set.of("flush.ms"));
      case 4 ->
          new ReplicaChange.RaiseEpoch(
              1, new UUID(77L + random.nextInt(3), 5), random.nextInt(-1, 9), random.nextInt(3));
      case 5 -> new Change.RegisterShape(random.nextInt(3), name);
      default -> ProducerIds.TAKE_BLOCK;
    };
  }

  @Property(tries = 60, seed = "1")
  void repeatsAndSnapshotsChangeNothing(@ForAll long seed) {
    var random = new SplittableRandom(seed);
    var plain = machine();
    var troubled = machine();
    var log = new ArrayList<byte[]>();
    long run = 0;
    int entryBytes = 0;
    for (int sequence = 0; sequence < 100; sequence++) {
      var entry = sequence % 30 == 0 ? start(1, ++run) : entry(1, run, sequence, any(random));
      log.add(entry);
      entryBytes += entry.length;
      plain.apply(entry);
      troubled.apply(entry);
      var snapshot = troubled.snapshot();
      troubled = machine();
      troubled.restore(snapshot);
      troubled.apply(log.get(random.nextInt(log.size())));

      assertThat(troubled.snapshot()).isEqualTo(plain.snapshot());
    }
    assertThat(troubled.state().topics()).containsExactlyElementsOf(plain.state().topics());
    assertThat((long) plain.snapshot().length)
        .isLessThan(entryBytes + StateFormat.expansionBytes(plain.state().partitionCount(), 1));
  }

  @Test
  void aSnapshotGrowsByNoMoreThanTheSpaceThatWasSetAsideForIt() {
    var machine = machine();
    for (int node = 1; node <= 3; node++) {
      machine.apply(start(node, 1));
      for (int partitions : new int[] {1, 1_000}) {
        int before = machine.snapshot().length;
        var change = create(node + "-" + partitions, partitions);
        machine.apply(entry(node, 1, partitions, change));

        assertThat((long) machine.snapshot().length - before)
            .isPositive()
            .isLessThanOrEqualTo(
                Proposal.sizeBytes(change) + StateFormat.expansionBytes(partitions, node));
      }
    }
  }
}
