package dev.suvanto.kafka.group;

import static dev.suvanto.kafka.Served.await;
import static dev.suvanto.kafka.group.Poller.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.TopicSpec;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.codec.Codec;
import dev.suvanto.kafka.Served;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListGroupsOptions;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.GroupSubscribedToTopicException;
import org.apache.kafka.common.errors.InconsistentGroupProtocolException;
import org.apache.kafka.common.errors.OffsetMetadataTooLarge;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Kafka's consumer, producer and admin client in groups. Each test's topic has its group's name.
 */
class ConsumerGroupsTest {
  private static final Served SERVED =
      new Served(
          "suvanto.group.kafka.min-session-timeout = 100ms",
          "suvanto.group.heartbeat-interval = 100ms");

  @AfterAll
  static void close() throws IOException {
    SERVED.close();
  }

  @Test
  void aDescriptionTellsWhatCanBeKnownOfAKafkaClient() throws Exception {
    var name = "described";
    SERVED.create(name, 1);
    try (var producer = SERVED.producer()) {
      producer.send(new ProducerRecord<>(name, "key", "value")).get();
    }
    Supplier<GroupDescription.Partition> row =
        () -> Served.await(SERVED.engine().admin().describeGroup(name)).partitions().get(0);
    var idler =
        SERVED.consumer("group.id", name, "client.id", "idler", "enable.auto.commit", "false");
    idler.subscribe(List.of(name));
    Poller.until(() -> !idler.poll(Duration.ofMillis(20)).isEmpty());
    assertThat(row.get().state()).isEqualTo(GroupDescription.State.READING);
    assertThat(row.get().waitingOn()).contains("Kafka client 'idler'", "offset 0");

    try (var newcomer = new Poller(SERVED, name)) {
      try (idler) {
        Poller.until(() -> row.get().state() == GroupDescription.State.HAND_OVER);
        assertThat(row.get().waitingOn()).contains("wait for 'idler'", "poll()");
      }
      Poller.until(() -> newcomer.committedCount == 1);
      assertThat(row.get().state()).isEqualTo(GroupDescription.State.CAUGHT_UP);
      assertThat(row.get().lastProgress()).isPresent();
    }
  }

  @ParameterizedTest
  @ValueSource(classes = {RangeAssignor.class, CooperativeStickyAssignor.class})
  void membersShareATopicAndHandItOverWithoutLossOrRepeat(Class<?> assignor) {
    var name = assignor.getSimpleName();
    var partitions = SERVED.create(name, 4);
    String[] config = {"partition.assignment.strategy", assignor.getName()};
    var sent = new ArrayList<String>();
    try (var first = new Poller(SERVED, name, config)) {
      sent.addAll(send(partitions, "a"));
      until(() -> first.committedCount == 4);
      var second = new Poller(SERVED, name, config);
      try (second) {
        until(() -> first.owned.size() == 2 && second.owned.size() == 2);
        assertThat(first.revoked).hasSize(assignor == RangeAssignor.class ? 4 : 2);
        sent.addAll(send(partitions, "b"));
        until(() -> first.committedCount == 6 && second.committedCount == 2);

        var described = describe(name);
        assertThat(described.groupState()).isEqualTo(GroupState.STABLE);
        assertThat(described.members())
            .extracting(member -> member.assignment().topicPartitions())
            .containsExactlyInAnyOrder(first.owned, second.owned);
        var natively = await(SERVED.engine().admin().describeGroup(name));
        assertThat(natively.members()).hasSize(2);
        assertThat(natively.partitions())
            .hasSize(4)
            .allMatch(
                row -> row.owner().isPresent() && row.committedOffset().equals(OptionalLong.of(2)));
      }
      sent.addAll(send(partitions, "c"));
      until(() -> first.committedCount == 10);
      assertThat(Stream.concat(first.values.stream(), second.values.stream()))
          .containsExactlyInAnyOrderElementsOf(sent);
    }
    assertThat(describe(name).groupState()).isEqualTo(GroupState.EMPTY);
  }

  @Test
  void aStaticMemberIsReplacedWithoutARebalanceAndRemovedByName() {
    SERVED.create("static", 2);
    try (var old = new Poller(SERVED, "static", "group.instance.id", "pod-1")) {
      until(() -> old.owned.size() == 2);
      try (var other = new Poller(SERVED, "static", "group.instance.id", "pod-2")) {
        until(() -> old.owned.size() == 1 && other.owned.size() == 1);
        var share = Set.copyOf(old.owned);
        try (var next = new Poller(SERVED, "static", "group.instance.id", "pod-1")) {
          until(() -> next.owned.equals(share));
          assertThatThrownBy(old.ended::join).hasCauseInstanceOf(FencedInstanceIdException.class);
          assertThat(next.generation).isEqualTo(other.generation);
          assertThat(other.revoked).isEmpty();
        }
        assertThat(describe("static").members()).hasSize(2);
        var removal =
            new RemoveMembersFromConsumerGroupOptions(List.of(new MemberToRemove("pod-1")));
        get(SERVED.admin().removeMembersFromConsumerGroup("static", removal).all());
        until(() -> other.owned.size() == 2);
      }
    }
  }

  @Test
  void aMemberThatFallsSilentLosesItsPartitions() {
    SERVED.create("silent", 1);
    // A static member does not say that it leaves.
    try (var silent =
        new Poller(SERVED, "silent", "group.instance.id", "pod", "session.timeout.ms", "1000")) {
      until(() -> silent.owned.size() == 1);
    }
    try (var next = new Poller(SERVED, "silent")) {
      until(() -> next.owned.size() == 1);
    }
    assertThat(await(SERVED.engine().admin().describeGroup("silent")).evictions()).isNotEmpty();
  }

  @Test
  void aGroupChangesKindBothWaysAndKeepsItsOffsets() {
    var partitions = SERVED.create("kinds", 2);
    var topic =
        SERVED.engine().topic(TopicSpec.of("kinds", Codec.utf8(), Codec.utf8()).partitions(2));
    var values = new CopyOnWriteArrayList<String>();
    send(partitions, "a");
    try (var kafka = new Poller(SERVED, "kinds")) {
      until(() -> kafka.committedCount == 2);
      assertThatThrownBy(() -> await(topic.group("kinds").forEach(entry -> {}).done()))
          .hasMessageContaining("has Kafka clients as members");
    }

    var second = send(partitions, "b");
    var own = topic.group("kinds").forEach(entry -> values.add(entry.value()));
    until(() -> values.size() == 2);
    assertThat(values).containsExactlyInAnyOrderElementsOf(second);
    assertThat(describe("kinds").members())
        .singleElement()
        .extracting(member -> member.assignment().topicPartitions())
        .isEqualTo(Set.copyOf(partitions));
    try (var refused = new Poller(SERVED, "kinds")) {
      assertThatThrownBy(refused.ended::join)
          .hasCauseInstanceOf(InconsistentGroupProtocolException.class);
    }
    await(own.drain());

    var third = send(partitions, "c");
    try (var kafka = new Poller(SERVED, "kinds")) {
      until(() -> kafka.committedCount >= 2);
      assertThat(kafka.values).containsExactlyInAnyOrderElementsOf(third);
    }
  }

  @Test
  void aConsumerOutsideItsGroupStoresNotesAndEpochsUnderAnyName() {
    var partition = SERVED.create("notes", 1).get(0);
    var consumer = SERVED.consumer("group.id", "team a: bücher/1");
    var offset = Map.of(partition, new OffsetAndMetadata(3, Optional.of(0), "nöte"));
    consumer.commitSync(offset);
    assertThat(consumer.committed(Set.of(partition))).isEqualTo(offset);
    assertThatThrownBy(
            () ->
                consumer.commitSync(Map.of(partition, new OffsetAndMetadata(4, "x".repeat(4097)))))
        .isInstanceOf(OffsetMetadataTooLarge.class);
    assertThat(offsets("team a: bücher/1")).isEqualTo(offset);
    assertThat(describe("team a: bücher/1").isSimpleConsumerGroup()).isTrue();
    await(SERVED.engine().admin().deleteGroup("team a: bücher/1"));
    assertThat(offsets("team a: bücher/1")).isEmpty();
  }

  @Test
  void anAdminListsAltersAndDeletesButNotUnderAMembersFeet() {
    var read = SERVED.create("admin", 1).get(0);
    var unread = SERVED.create("admin-unread", 1).get(0);
    var admin = SERVED.admin();
    var one = new OffsetAndMetadata(0);
    get(admin.alterConsumerGroupOffsets("admin", Map.of(read, one, unread, one)).all());
    try (var member = new Poller(SERVED, "admin")) {
      until(() -> member.owned.size() == 1);
      assertThat(list(GroupState.STABLE)).contains("admin");
      assertThat(list(GroupState.EMPTY)).doesNotContain("admin");
      assertThatThrownBy(() -> get(admin.deleteConsumerGroups(List.of("admin")).all()))
          .hasCauseInstanceOf(GroupNotEmptyException.class);
      assertThatThrownBy(
              () -> get(admin.alterConsumerGroupOffsets("admin", Map.of(read, one)).all()))
          .hasCauseInstanceOf(UnknownMemberIdException.class);
      var deleting = admin.deleteConsumerGroupOffsets("admin", Set.of(read, unread));
      get(deleting.partitionResult(unread));
      assertThatThrownBy(() -> get(deleting.partitionResult(read)))
          .hasCauseInstanceOf(GroupSubscribedToTopicException.class);
      assertThat(offsets("admin")).containsOnlyKeys(read);
    }
    get(admin.deleteConsumerGroups(List.of("admin")).all());
    assertThat(list(GroupState.EMPTY)).doesNotContain("admin");
    assertThatThrownBy(() -> get(admin.deleteConsumerGroups(List.of("admin")).all()))
        .hasCauseInstanceOf(GroupIdNotFoundException.class);
  }

  @Test
  void offsetsInATransactionAreUnstableUntilItEndsAndNeedTheGeneration() {
    var partition = SERVED.create("exact", 1).get(0);
    var consumer = SERVED.consumer("group.id", "exact", "enable.auto.commit", "false");
    consumer.subscribe(List.of("exact"));
    until(() -> consumer.poll(Duration.ofMillis(20)).isEmpty() && !consumer.assignment().isEmpty());
    var member = consumer.groupMetadata();
    var producer = SERVED.producer("transactional.id", "exact");
    producer.initTransactions();
    for (int offset : List.of(7, 9)) {
      producer.beginTransaction();
      producer.sendOffsetsToTransaction(
          Map.of(partition, new OffsetAndMetadata(offset, "in")), member);
      assertThatThrownBy(() -> consumer.committed(Set.of(partition), Duration.ofMillis(200)))
          .isInstanceOf(TimeoutException.class);
      if (offset == 7) {
        assertThat(offsets("exact")).isEmpty();
        producer.commitTransaction();
      } else {
        producer.abortTransaction();
      }
      assertThat(consumer.committed(Set.of(partition)))
          .containsEntry(partition, new OffsetAndMetadata(7, "in"));
    }

    consumer.enforceRebalance();
    until(
        () ->
            consumer.poll(Duration.ofMillis(20)).isEmpty()
                && consumer.groupMetadata().generationId() > member.generationId());
    producer.beginTransaction();
    assertThatThrownBy(
            () ->
                producer.sendOffsetsToTransaction(
                    Map.of(partition, new OffsetAndMetadata(11)), member))
        .isInstanceOf(CommitFailedException.class);
  }

  private static List<String> send(List<TopicPartition> partitions, String prefix) {
    var values = new ArrayList<String>();
    try (var producer = SERVED.producer()) {
      for (var partition : partitions) {
        var value = prefix + partition.partition();
        values.add(value);
        var unused =
            producer.send(
                new ProducerRecord<>(partition.topic(), partition.partition(), "key", value));
      }
    }
    return values;
  }

  private static ConsumerGroupDescription describe(String group) {
    return get(SERVED.admin().describeConsumerGroups(List.of(group)).all()).get(group);
  }

  private static Map<TopicPartition, OffsetAndMetadata> offsets(String group) {
    return get(SERVED.admin().listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata());
  }

  private static List<String> list(GroupState state) {
    return get(
            SERVED.admin().listGroups(new ListGroupsOptions().inGroupStates(Set.of(state))).all())
        .stream()
        .map(GroupListing::groupId)
        .toList();
  }

  private static <T> T get(KafkaFuture<T> future) {
    return await(future.toCompletionStage());
  }
}
