package dev.suvanto.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.OnError;
import dev.suvanto.Outgoing;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.SimulatedEngine;
import dev.suvanto.Start;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.GroupDescription.State;
import dev.suvanto.codec.Codec;
import dev.suvanto.codec.KryoJson;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

class AdminTest {
  private record Order(String id) {}

  private final SimulatedEngine simulated = new SimulatedEngine(1);

  private Admin admin() {
    return simulated.engine().admin();
  }

  private <T> T await(CompletionStage<T> stage) {
    return simulated.await(stage);
  }

  private Topic<String, String> topic(String name) {
    return simulated.topic(TopicSpec.of(name, Codec.utf8(), Codec.utf8()));
  }

  /** Record {@code i} has the timestamp {@code 10 * i}, and they all have one key. */
  private void fill(String name, int partition, int records) {
    var topic = topic(name);
    for (int i = 0; i < records; i++) {
      var record = Outgoing.of("k", name + "=" + i).at(Instant.ofEpochMilli(10L * i));
      await(topic.send(record.toPartition(partition)));
    }
  }

  private void assertRefused(CompletionStage<?> stage, Reason reason, String words) {
    assertThatThrownBy(() -> await(stage))
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            RefusedException.class, refusal -> assertThat(refusal.reason()).isEqualTo(reason));
  }

  private static List<Long> committed(GroupDescription group) {
    return group.partitions().stream().map(p -> p.committedOffset().orElseThrow()).toList();
  }

  @Test
  void aTopicIsCreatedAlteredGrownAndDescribed() {
    await(admin().createTopic("b", 1, Map.of("retention.ms", "5000000")));
    await(admin().createTopic("a", 1, Map.of()));
    await(admin().alterTopic("b", Map.of("durability", "Memory"), Set.of("retention.ms")));
    await(admin().addPartitions("b", 2, true));
    fill("b", 1, 3);
    simulated.restart();

    var b = await(admin().describeTopic("b"));

    assertThat(await(admin().listTopics()))
        .extracting(TopicSummary::name)
        .containsExactly("a", "b");
    assertThat(b.topic().overrides()).isEqualTo(Map.of("durability", "memory"));
    assertThat(b.topic().settings()).containsEntry("retention.ms", "-1");
    assertThat(b.partitions())
        .extracting(p -> p.log().orElseThrow().endOffset())
        .containsExactly(0L, 3L);
    assertThat(b.partitions()).allMatch(p -> p.leader() == 1 && p.leaderEpoch() == 1);
    assertThat(b.sizeBytes()).isPositive();
  }

  @Test
  void refusalsArriveAsThePublicException() {
    await(admin().createTopic("a", 1, Map.of()));

    assertRefused(admin().createTopic("a", 1, Map.of()), Reason.ALREADY_EXISTS, "'a'");
    assertRefused(admin().createTopic("b", 1, Map.of("flush.m", "1")), Reason.INVALID, "flush.ms");
    assertRefused(admin().addPartitions("a", 2, false), Reason.CONFLICT, "move keys");
    assertRefused(admin().compact("a"), Reason.INVALID, "cleanup.policy");
    assertRefused(admin().describeTopic("b"), Reason.NOT_FOUND, "'b'");
    assertRefused(admin().deleteTopic("b"), Reason.NOT_FOUND, "'b'");
    assertRefused(admin().describeGroup("g"), Reason.NOT_FOUND, "'g'");
    assertRefused(admin().resetGroup("g", Start.oldest()), Reason.NOT_FOUND, "'g'");
    assertRefused(admin().resetGroup("g", "b", Start.oldest()), Reason.NOT_FOUND, "'b'");
  }

  @Test
  void onAFullDiskADeletionFreesTheSpaceBeforeItCompletes() throws IOException {
    fill("big", 0, 500);
    simulated.storage().capacity(simulated.storage().usedBytes());
    simulated.crash();
    assertRefused(topic("big").send("k", "v"), Reason.DISK_FULL, "big");

    await(admin().deleteTopic("big"));

    assertThat(simulated.storage().contains("big=7".getBytes(StandardCharsets.UTF_8))).isFalse();
    assertThat(await(topic("big").send("k", "v")).offset()).isZero();
  }

  @Test
  void anExistingTopicIsSwitchedToCompactedAndCompacted() {
    fill("a", 0, 50);
    long before = await(admin().describeTopic("a")).sizeBytes();
    await(admin().alterTopic("a", Map.of("cleanup.policy", "compact"), Set.of()));

    var after = await(admin().compact("a"));

    assertThat(after.partitions().get(0).log().orElseThrow().snapshotEndOffset()).isEqualTo(50);
    assertThat(after.sizeBytes()).isLessThan(before / 4);
  }

  @Test
  void aDamagedPartitionShowsItsErrorBesideTheOthers() throws IOException {
    var id = await(admin().createTopic("a", 2, Map.of())).id();
    fill("a", 0, 2);
    fill("a", 1, 2);
    await(simulated.engine().closeAsync());
    simulated.storage().folder(id + "-0").flipBit("manifest", 20, 1);
    simulated.restart();

    var partitions = await(admin().describeTopic("a")).partitions();

    assertThat(partitions.get(0).log()).isEmpty();
    assertThat(partitions.get(0).error().orElseThrow()).contains("manifest");
    assertThat(partitions.get(1).log().orElseThrow().endOffset()).isEqualTo(2);
  }

  @Test
  void aGroupIsResetInOneTopicOrInAll() {
    fill("a", 0, 5);
    fill("b", 0, 9);

    assertThat(committed(await(admin().resetGroup("g", "a", Start.newest())))).containsExactly(5L);
    assertThat(committed(await(admin().resetGroup("g", "b", Start.offset(2)))))
        .containsExactly(5L, 2L);
    assertThat(committed(await(admin().resetGroup("g", Start.offset(7))))).containsExactly(5L, 7L);
    assertThat(await(admin().resetGroup("g", Start.oldest())).lag()).isEqualTo(14);
    await(admin().resetGroup("g", Start.time(Instant.ofEpochMilli(25))));
    simulated.powerCut();

    var seen = new ArrayList<String>();
    await(topic("a").group("g").stopAtEnd().forEach(entry -> seen.add(entry.value())).done());
    assertThat(seen).containsExactly("a=3", "a=4");
  }

  @Test
  void aGroupWithMembersIsNeitherResetNorDeleted() {
    fill("a", 0, 2);
    var member = topic("a").group("g").forEach(entry -> {});
    await(member.whenAssigned());

    assertRefused(admin().resetGroup("g", Start.oldest()), Reason.CONFLICT, "'g'");
    assertRefused(admin().deleteGroup("g"), Reason.CONFLICT, "'g'");
    assertThat(await(admin().listGroups())).containsExactly("g");

    await(member.drain());
    assertThat(await(admin().describeGroup("g")).partitions().get(0).state())
        .isEqualTo(State.NO_MEMBER);
    await(admin().deleteGroup("g"));
    assertThat(await(admin().listGroups())).isEmpty();
  }

  @Test
  void aGroupsDescriptionSaysWhatEachPartitionWaitsOn() {
    await(admin().createTopic("a", 3, Map.of()));
    for (int partition = 0; partition < 3; partition++) {
      fill("a", partition, 3);
    }
    topic("a")
        .group("g")
        .member("mailer")
        .parallelism(3) // Or the handler that hangs could keep the others from their turn.
        .onError(OnError.stopPartition().retries(0))
        .forEachAsync(
            entry -> {
              if (entry.offset() == 0 || entry.partition() == 0) {
                return CompletableFuture.completedFuture("done");
              }
              return entry.partition() == 1
                  ? new CompletableFuture<>()
                  : CompletableFuture.failedFuture(new IllegalStateException("no stamps"));
            });
    simulated.advance(Duration.ofSeconds(20));

    var group = await(admin().describeGroup("g"));

    var member = group.members().get(0);
    assertThat(member.name()).isEqualTo("mailer");
    assertThat(group.partitions()).allMatch(p -> p.owner().orElseThrow().equals(member.id()));
    assertThat(group.partitions())
        .extracting(GroupDescription.Partition::state)
        .containsExactly(State.CAUGHT_UP, State.HANDLING, State.STOPPED);
    assertThat(group.partitions().get(1).waitingOn()).contains("offset 1");
    assertThat(group.partitions().get(2).waitingOn()).contains("offset 1", "no stamps");
    assertThat(committed(group)).containsExactly(3L, 1L, 1L);
    assertThat(group.lag()).isEqualTo(4);
  }

  @Test
  void storedShapesShowAValueWithoutItsClass() {
    var typed = TopicSpec.of("orders", Codec.utf8(), Codec.kryo(Order.class));
    await(simulated.topic(typed).send("k", new Order("o-1")));
    simulated.powerCut();

    var json = new KryoJson(admin().shapes());
    var shown = new ArrayList<String>();
    var raw = simulated.topic(TopicSpec.of("orders", Codec.utf8(), Codec.bytes()));
    await(raw.reader().stopAtEnd().forEach(entry -> shown.add(json.toJson(entry.value()))).done());

    assertThat(shown).containsExactly("{\"id\":\"o-1\"}");
  }
}
