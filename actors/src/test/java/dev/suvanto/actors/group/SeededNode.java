package dev.suvanto.actors.group;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.journal.Coordinators;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.stage.SeededScheduler;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A real node on a seeded scheduler and a disk in memory, with a group called "billing". */
final class SeededNode {
  static final String GROUP = "billing";
  static final int MAX_WAITING = 500;
  private static final Config CONFIG =
      ConfigFactory.parseString(
              "suvanto.coordinators { snapshot-after = 2KiB, max-waiting-commands = %d }\n"
                      .formatted(MAX_WAITING)
                  + "suvanto.group.kafka { max-members = 4, max-group-metadata = 2MiB }")
          .withFallback(ConfigFactory.defaultReference());

  final SeededScheduler scheduler;
  final MemoryStorage storage;
  TroubledStage stage;
  Node node;

  SeededNode(long seed) {
    scheduler = new SeededScheduler(seed, 0);
    storage = new MemoryStorage(new SplittableRandom(seed));
    start();
  }

  private void start() {
    stage = new TroubledStage(scheduler.newStage());
    node = Node.start(stage, storage, CONFIG, Coordinators.direct(stage), Optional.empty());
  }

  void powerCut() {
    crash(MemoryStorage::powerCutLosingAll);
  }

  void crash(Consumer<MemoryStorage> fateOfDisk) {
    stage.stop();
    node.release();
    fateOfDisk.accept(storage);
    start();
  }

  Groups groups() {
    return node.groups();
  }

  List<PartitionId> topic(String name, int partitions) {
    return await(node.catalog().createTopic(name, partitions, Map.of())).partitionIds();
  }

  /** Joins, and lets all happen that takes no time. */
  Probe join(String name, String... topics) {
    var member = new Probe(groups(), GROUP, name, topics);
    settle();
    return member;
  }

  /** Commits to another group of the same journal until a snapshot must have been taken. */
  void fillJournal(PartitionId partition) {
    var neighbour =
        IntStream.range(0, 100)
            .mapToObj(i -> "other" + i)
            .filter(name -> GroupService.indexOf(name) == GroupService.indexOf(GROUP))
            .findFirst()
            .orElseThrow();
    for (int offset = 0; offset < 150; offset++) {
      await(groups().reset(neighbour, Map.of(partition, LogPosition.at(offset))));
    }
    var journal = groups().classic().journalOf(GROUP);
    assertThat(await(node.partitions().describe(journal)).startOffset()).isPositive();
  }

  GroupStatus describe() {
    return await(groups().describe(GROUP));
  }

  Optional<Long> committed(PartitionId partition) {
    return describe().partitions().stream()
        .filter(row -> row.partition().equals(partition))
        .findAny()
        .flatMap(GroupStatus.Progress::committed)
        .map(LogPosition::offset);
  }

  void settle() {
    scheduler.settle();
  }

  void advanceSeconds(long seconds) {
    scheduler.advance(Duration.ofSeconds(seconds));
  }

  <T> T await(CompletionStage<T> stage) {
    T result = scheduler.await(stage);
    settle();
    return result;
  }

  Fault.Kind refusal(CompletionStage<?> stage) {
    var failure = await(stage.handle((result, thrown) -> Optional.ofNullable(thrown)));
    assertThat(failure).as("a failure").isPresent();
    return Fault.of(failure.orElseThrow()).kind();
  }
}
