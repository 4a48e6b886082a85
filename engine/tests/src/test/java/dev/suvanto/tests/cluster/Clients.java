package dev.suvanto.tests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Durability;
import dev.suvanto.Entry;
import dev.suvanto.Header;
import dev.suvanto.Outgoing;
import dev.suvanto.Position;
import dev.suvanto.Subscription;
import dev.suvanto.Suvanto;
import dev.suvanto.Table;
import dev.suvanto.TopicPartition;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.NodeDescription;
import dev.suvanto.codec.Codec;
import dev.suvanto.testkit.history.History;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** What a node's application does with one life of its engine, all of it recorded. Thread-safe. */
final class Clients {
  static final int NODES = 3;
  private static final int PARTITIONS = 3;
  private static final int KEYS = 60;
  private static final TopicSpec<String, String> COMPACTED =
      topic("compacted").compacted().setting("delete.retention.ms", "5000");

  /** No fault here cuts the power, so {@code memory} may lose nothing either. */
  static final List<TopicSpec<String, String>> TOPICS =
      List.of(topic("plain"), COMPACTED, topic("memory").durability(Durability.MEMORY));

  private final Suvanto engine;
  private final History history;
  private final String name;
  private final SplittableRandom random;
  private final Table<String, String> kept;
  private final List<Subscription> members = new ArrayList<>();
  private final AtomicInteger unanswered;
  private CompletableFuture<?> lookup = CompletableFuture.completedFuture(null);

  Clients(
      Suvanto engine,
      History history,
      String name,
      long seed,
      AtomicInteger unanswered,
      List<Position> committed) {
    this.engine = engine;
    this.history = history;
    this.name = name;
    this.unanswered = unanswered;
    random = new SplittableRandom(seed + name.hashCode());
    kept = engine.table(COMPACTED);
    TOPICS.forEach(spec -> join(spec, committed));
  }

  synchronized void sendToEachTopic() {
    for (var spec : TOPICS) {
      boolean tombstone = spec.equals(COMPACTED) && random.nextInt(4) == 0;
      // A few keys are so rare that their tombstones are purged, and their old values could return.
      int key =
          random.nextInt(20) == 0 ? KEYS / 2 + random.nextInt(KEYS) : random.nextInt(KEYS / 2);
      send(spec, "k" + key, key % PARTITIONS, tombstone);
    }
  }

  /** A new handle shares the kept copy, and is ready once that holds all that was acknowledged. */
  synchronized void readTable() {
    if (!lookup.isDone()) {
      return;
    }
    var asked = history.table(COMPACTED.name());
    var table = engine.table(COMPACTED);
    var rows = new HashMap<String, Long>();
    lookup =
        counted(
            table
                .ready()
                .thenRun(() -> table.scan().forEach(row -> rows.put(row.key(), idIn(row.value()))))
                .whenComplete(
                    (done, failure) -> {
                      table.close();
                      if (failure == null) {
                        asked.ok(rows);
                      } else {
                        asked.failed(failure);
                      }
                    }));
  }

  /** Fails unless every node votes, and has every partition in sync. */
  void checkWhole() {
    assertThat(await(engine.admin().listNodes()))
        .filteredOn(node -> node.voter() && node.state() == NodeDescription.State.UP)
        .hasSize(NODES);
    for (var topic :
        Stream.concat(TOPICS.stream().map(TopicSpec::name), Stream.of("__groups")).toList()) {
      assertThat(await(engine.admin().describeTopic(topic)).partitions())
          .as(topic)
          .allMatch(partition -> partition.inSync().size() == NODES);
    }
  }

  /** Writes to every partition, and fails unless the table then shows its share. */
  List<Position> probe() {
    var sent = new ArrayList<CompletableFuture<Position>>();
    for (var spec : TOPICS) {
      for (int partition = 0; partition < PARTITIONS; partition++) {
        sent.add(send(spec, "probe" + partition, partition, false));
      }
    }
    var positions = sent.stream().map(Clients::await).toList();
    assertThat(await(kept.ready()).isReady()).as("the table follows its log").isTrue();
    readTable();
    await(lastLookup());
    return positions;
  }

  /** Fails unless this node's members live, and the groups have committed these records. */
  void checkCommitted(List<Position> records) {
    members.forEach(member -> assertThat(member.done().toCompletableFuture()).isNotDone());
    for (var spec : TOPICS) {
      var group = await(engine.admin().describeGroup(spec.name())).partitions();
      for (var record : records) {
        if (record.topic().equals(spec.name())) {
          assertThat(group)
              .as("the commit of %s", record)
              .anyMatch(
                  each ->
                      each.index() == record.partition()
                          && each.committedOffset().orElse(0) > record.offset());
        }
      }
    }
  }

  /** Once nobody sends: records where the groups stand, and all that the topics hold. */
  void audit() {
    for (var spec : TOPICS) {
      var group = await(engine.admin().describeGroup(spec.name())).partitions();
      assertThat(group).hasSize(PARTITIONS).allMatch(each -> each.lag().orElse(1) == 0);
      for (var each : group) {
        var partition = new TopicPartition(each.topic(), each.index());
        history.committed(spec.name(), partition, each.committedOffset().orElseThrow());
      }
    }
    for (var spec : TOPICS) {
      var reader = history.reader("audit", spec.name());
      var reading = engine.topic(spec).reader().stopAtEnd();
      reading
          .forEach(entry -> reader.read(entry, writeOf(entry)))
          .done()
          .toCompletableFuture()
          .join();
      for (int partition = 0; partition < PARTITIONS; partition++) {
        reader.caughtUp(partition);
      }
      reader.left();
    }
  }

  private synchronized CompletableFuture<?> lastLookup() {
    return lookup;
  }

  private void join(TopicSpec<String, String> spec, List<Position> committed) {
    var member = history.member(spec.name(), name, spec.name());
    var subscription =
        engine
            .topic(spec)
            .group(spec.name())
            .forEach(
                entry -> {
                  member.read(entry, writeOf(entry));
                  checkNotCommitted(entry.position(), committed);
                });
    subscription.done().whenComplete((done, failure) -> member.died());
    members.add(subscription);
  }

  private static void checkNotCommitted(Position read, List<Position> committed) {
    for (var known : committed) {
      if (known.topic().equals(read.topic())
          && known.partition() == read.partition()
          && known.offset() >= read.offset()) {
        LoadedNode.halt(
            new AssertionError(
                "A new member was handed " + read + ", though " + known + " had been committed"));
      }
    }
  }

  private synchronized CompletableFuture<Position> send(
      TopicSpec<String, String> spec, String key, int partition, boolean tombstone) {
    var write = history.write(name, spec.name(), key, tombstone);
    var record =
        Outgoing.<String, String>of(key, tombstone ? null : value(write.id()))
            .header(new Header("write", value(write.id()).getBytes(UTF_8)))
            .toPartition(partition);
    return counted(write.follow(engine.topic(spec).send(record)));
  }

  private <T> CompletableFuture<T> counted(CompletionStage<T> call) {
    unanswered.incrementAndGet();
    return call.whenComplete((answer, failure) -> unanswered.decrementAndGet())
        .toCompletableFuture();
  }

  private static String value(long write) {
    return write + " " + "x".repeat((int) (write % 100));
  }

  /** No write has the id -1, so the checker reports an altered value. */
  private static long idIn(String value) {
    long write = Long.parseLong(value.substring(0, value.indexOf(' ')));
    return value.equals(value(write)) ? write : -1;
  }

  private static long writeOf(Entry<String, String> entry) {
    var value = entry.value();
    return idIn(
        value != null ? value : new String(entry.header("write").orElseThrow().value(), UTF_8));
  }

  private static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().copy().orTimeout(30, SECONDS).join();
  }

  private static TopicSpec<String, String> topic(String name) {
    return TopicSpec.of(name, Codec.utf8(), Codec.utf8())
        .partitions(PARTITIONS)
        .setting("segment.bytes", "32768");
  }
}
