package dev.suvanto.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.Durability;
import dev.suvanto.Entry;
import dev.suvanto.Outgoing;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.SimulatedEngine;
import dev.suvanto.Suvanto;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.transaction.ProducerEpoch;
import dev.suvanto.actors.transaction.Terms;
import dev.suvanto.actors.transaction.Transactions;
import dev.suvanto.admin.TransactionDescription;
import dev.suvanto.codec.Codec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;

/** A simulated engine with a topic of each durability, and ways to see what it has committed. */
final class Books {
  static final TopicSpec<String, String> DISK =
      TopicSpec.of("disk", Codec.utf8(), Codec.utf8()).partitions(2);
  static final TopicSpec<String, String> MEMORY =
      TopicSpec.of("memory", Codec.utf8(), Codec.utf8())
          .partitions(2)
          .durability(Durability.MEMORY);

  final SimulatedEngine sim;

  Books(long seed) {
    this(seed, "");
  }

  Books(long seed, String settings) {
    sim = new SimulatedEngine(seed, 0, settings);
    await(disk().ready());
    await(memory().ready());
  }

  Suvanto engine() {
    return sim.engine();
  }

  Topic<String, String> disk() {
    return sim.topic(DISK);
  }

  Topic<String, String> memory() {
    return sim.topic(MEMORY);
  }

  <T> T await(CompletionStage<T> stage) {
    return sim.await(stage);
  }

  /** Takes so many steps, or as many as there are without moving the clock. Gives their number. */
  int steps(int most) {
    int taken = 0;
    while (taken < most && sim.scheduler().step()) {
      taken++;
    }
    return taken;
  }

  Transactions coordinator() {
    return sim.context().node().transactions();
  }

  ProducerEpoch registerAsKafka(String id, Duration timeout) {
    var terms = new Terms(Terms.Kind.KAFKA, timeout.toMillis());
    return await(coordinator().register(id, terms, OptionalLong.empty()));
  }

  PartitionId partition(String topic, int index) {
    return sim.context().node().catalog().state().existingTopic(topic).partition(index);
  }

  static Outgoing<String, String> to(int partition, String value) {
    return Outgoing.of("k", value).toPartition(partition);
  }

  /** The committed values, partition by partition. */
  List<String> read(TopicSpec<String, String> spec) {
    var entries = new ArrayList<Entry<String, String>>();
    await(sim.topic(spec).reader().stopAtEnd().forEach(entries::add).done());
    return entries.stream()
        .sorted(Comparator.comparingInt(Entry::partition))
        .map(Entry::value)
        .toList();
  }

  /** A group's committed offsets, by partition. */
  Map<String, Long> positions(String group) {
    var offsets = new TreeMap<String, Long>();
    await(sim.context().node().groups().positions(group))
        .committed()
        .forEach((partition, at) -> offsets.put(partition.toString(), at.position().offset()));
    return offsets;
  }

  List<TransactionDescription> open() {
    return await(engine().admin().listTransactions());
  }

  void assertRefused(CompletionStage<?> stage, Reason reason, String words) {
    assertThatThrownBy(() -> await(stage))
        .isInstanceOfSatisfying(
            RefusedException.class, refused -> assertThat(refused.reason()).isEqualTo(reason))
        .hasMessageContaining(words);
  }
}
