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

/** A real node on a seeded scheduler and a disk in memory, with a group called "billing". */
final class SeededNode {
  static final String GROUP = "billing";
  static final int MAX_WAITING = 500;
  private static final Config CONFIG =
      ConfigFactory.parseString(
              "suvanto.coordinators { snapshot-after = 2KiB, max-waiting-commands = %d }"
                  .formatted(MAX_WAITING))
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
