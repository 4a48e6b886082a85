package dev.suvanto.testkit.workload;

import dev.suvanto.OnError;
import dev.suvanto.SuvantoException;
import dev.suvanto.TopicPartition;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.admin.TopicDescription;
import dev.suvanto.testkit.TestEngine;
import dev.suvanto.testkit.history.Trait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The end of a run: demands progress of the healed engine, and records all that it still holds. */
final class Audit {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final Duration FIRST_WAIT = Duration.ofMillis(50);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

  private final TestEngine test;
  private final Scene scene;

  /** The offset after each partition's last probe. */
  private final Map<TopicPartition, Long> probed = new ConcurrentHashMap<>();

  Audit(TestEngine test, Scene scene) {
    this.test = test;
    this.scene = scene;
  }

  /** Moves time until the condition holds, and fails the run if it never does. */
  void demand(String what, BooleanSupplier condition) {
    var limit = scene.elapsed().plus(PATIENCE);
    var wait = FIRST_WAIT;
    test.awaitIdle();
    while (!condition.getAsBoolean()) {
      scene.rethrow();
      if (scene.elapsed().compareTo(limit) > 0) {
        throw new AssertionError(
            "No progress: %s within %d minutes of healing.".formatted(what, PATIENCE.toMinutes()));
      }
      test.advance(wait);
      wait = wait.compareTo(LONGEST_WAIT) < 0 ? wait.multipliedBy(2) : wait;
    }
  }

  /** Makes a request again and again until it succeeds, and fails the run if it never does. */
  void demandSuccess(String what, Supplier<CompletionStage<?>> request) {
    demand(
        what,
        () -> {
          try {
            test.await(request.get());
            return true;
          } catch (SuvantoException notYet) {
            return false;
          }
        });
  }

  /** Waits until no transaction is open in a topic, and records how it stands then. */
  void awaitTransactions(TopicSpec<String, byte[]> spec) {
    var logs = new TreeMap<Integer, TopicDescription.Log>();
    try {
      demand(
          "a transaction on '" + spec.name() + "' has not ended",
          () -> {
            for (var each : describe(spec).partitions()) {
              if (!scene.damaged.contains(new TopicPartition(spec.name(), each.index()))) {
                each.log().ifPresent(log -> logs.put(each.index(), log));
              }
            }
            return logs.values().stream().allMatch(log -> log.stableOffset() == log.endOffset());
          });
    } finally {
      logs.forEach(
          (index, log) ->
              scene.history.settled(
                  new TopicPartition(spec.name(), index), log.stableOffset(), log.endOffset()));
    }
  }

  /** Every partition that is not damaged must take a write. */
  void probe(TopicSpec<String, byte[]> spec) {
    for (int index = 0; index < spec.partitionCount().orElse(1); index++) {
      var partition = new TopicPartition(spec.name(), index);
      if (!scene.damaged.contains(partition)) {
        demandSuccess(partition + " has taken no write", () -> write(spec, partition));
      }
    }
  }

  /**
   * Waits until a group has committed all of the topics that it reads, and records where. One that
   * commits by hand gets only as far as the last record, though markers may follow that.
   */
  void awaitGroup(String group, boolean byHand) {
    try {
      demand("group '" + group + "' has not caught up", () -> isCaughtUp(group, byHand));
    } catch (AssertionError behind) {
      throw new AssertionError(behind.getMessage() + " It stands at " + describe(group), behind);
    }
    for (var each : describe(group)) {
      var partition = new TopicPartition(each.topic(), each.index());
      // Nobody has waited for a damaged partition, so it may still be moving.
      if (!scene.damaged.contains(partition)) {
        each.committedOffset()
            .ifPresent(offset -> scene.history.committed(group, partition, offset));
      }
    }
  }

  /** Waits until a reader without a group has reached the end of its topic. */
  void awaitReader(ReadingClient client) {
    var topic = client.consumer().topic();
    demand("a reader of '" + topic + "' has not caught up", () -> isCaughtUp(client));
  }

  /** Reads each partition whole, with a new reader. */
  void readBack(TopicSpec<String, byte[]> spec) {
    Set<String> keys = ConcurrentHashMap.newKeySet();
    var before = describe(spec);
    for (var each : before.partitions()) {
      readBack(spec, each.index(), keys);
      if (each.log().filter(log -> log.snapshotEndOffset() > log.startOffset()).isPresent()) {
        scene.meter.count(Occurrence.PARTITION_COMPACTED);
      }
      if (each.log().filter(log -> log.coldBytes() > 0).isPresent()) {
        scene.meter.count(Occurrence.PARTITION_COLD);
      }
      if (each.log().filter(log -> log.startOffset() > 0).isPresent()) {
        scene.meter.count(Occurrence.PARTITION_TRIMMED);
      }
    }
    if (!Scene.expires(spec) && !scene.isDamaged(spec.name())) {
      scene.latest(spec.name()).entrySet().stream()
          .filter(latest -> latest.getValue().tombstone() && !keys.contains(latest.getKey()))
          .forEach(purged -> scene.meter.count(Occurrence.TOMBSTONE_PURGED));
    }
  }

  private void readBack(TopicSpec<String, byte[]> spec, int index, Set<String> keys) {
    var traits = Scene.expires(spec) ? new Trait[] {Trait.SKIPS_DELETED} : new Trait[0];
    var observer = scene.history.reader("audit", spec.name(), traits);
    var reader =
        test.engine().topic(spec).reader().partitions(index).stopAtEnd().onError(OnError.fail());
    var reading =
        (Scene.expires(spec) ? reader.skipDeleted() : reader)
            .forEach(
                entry -> {
                  observer.read(entry, Stamp.writeOf(entry));
                  keys.add(String.valueOf(entry.key()));
                });
    try {
      test.await(reading.done());
      observer.caughtUp(index);
      observer.left();
    } catch (SuvantoException failure) {
      observer.died();
      var partition = new TopicPartition(spec.name(), index);
      if (!scene.damaged.contains(partition)) {
        throw new AssertionError(partition + " cannot be read after healing: " + failure, failure);
      }
      scene.meter.count(Occurrence.DAMAGE_FOUND);
    }
  }

  private CompletionStage<?> write(TopicSpec<String, byte[]> spec, TopicPartition partition) {
    var key = "probe" + partition.partition();
    var write = scene.history.write("probe", spec.name(), key, false);
    var record =
        Stamp.record(write.id(), key, scene.now().toEpochMilli(), 0)
            .toPartition(partition.partition());
    return write
        .follow(test.engine().topic(spec).send(record))
        .thenAccept(position -> probed.put(partition, position.offset() + 1));
  }

  private boolean isCaughtUp(String group, boolean byHand) {
    try {
      return describe(group).stream()
          .filter(each -> !scene.damaged.contains(new TopicPartition(each.topic(), each.index())))
          .allMatch(each -> each.lag().orElse(1) == 0 || (byHand && hasPassedProbe(each)));
    } catch (SuvantoException notYet) {
      return false;
    }
  }

  private boolean hasPassedProbe(GroupDescription.Partition partition) {
    var id = new TopicPartition(partition.topic(), partition.index());
    return partition.committedOffset().orElse(-1) >= probed.getOrDefault(id, Long.MAX_VALUE);
  }

  private boolean isCaughtUp(ReadingClient client) {
    var topic = client.consumer().topic();
    var status = client.session().map(session -> session.subscription.status()).orElse(List.of());
    return describe(scene.topic(topic)).partitions().stream()
        .filter(each -> !scene.damaged.contains(new TopicPartition(topic, each.index())))
        .allMatch(
            each ->
                status.stream()
                    .filter(progress -> progress.partition().partition() == each.index())
                    .anyMatch(
                        progress ->
                            each.log()
                                .filter(log -> progress.nextOffset().orElse(-1) == log.endOffset())
                                .isPresent()));
  }

  private List<GroupDescription.Partition> describe(String group) {
    return test.await(test.engine().admin().describeGroup(group)).partitions();
  }

  private TopicDescription describe(TopicSpec<String, byte[]> spec) {
    return test.await(test.engine().admin().describeTopic(spec.name()));
  }
}
