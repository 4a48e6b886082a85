package dev.suvanto.kafka;

import static dev.suvanto.kafka.Served.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.suvanto.Compression;
import dev.suvanto.Entry;
import dev.suvanto.Outgoing;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kafka's producer and consumer, with each other and with the native API. */
class RecordsTest {
  private static final Served SERVED = new Served("suvanto.kafka.max-fetch-size = 64k");

  @AfterAll
  static void close() throws Exception {
    SERVED.close();
  }

  private static TopicSpec<String, String> spec(String name) {
    return TopicSpec.of(name, Codec.utf8(), Codec.utf8());
  }

  private static List<Entry<String, String>> readNatively(TopicSpec<String, String> spec) {
    var entries = new ArrayList<Entry<String, String>>();
    await(SERVED.engine().topic(spec).reader().stopAtEnd().forEach(entries::add).done());
    return entries;
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "gzip", "snappy", "lz4", "zstd"})
  void eachSideReadsWhatTheOtherWrote(String compression) throws Exception {
    var name = "both-" + compression;
    var spec =
        spec(name)
            .partitions(1)
            .compression(Compression.valueOf(compression.toUpperCase(Locale.ROOT)));
    var text = "päivää ".repeat(10_000);
    var first = Outgoing.of("n", text).at(Instant.ofEpochMilli(7)).header("h", "native");
    await(SERVED.engine().topic(spec).send(first));
    var producer = SERVED.producer("compression.type", compression);
    var second = new ProducerRecord<>(name, null, 5L, "k", text);
    second.headers().add("h", "kafka".getBytes(UTF_8)).add("empty", null);
    producer.send(second);
    assertThat(
            producer.send(new ProducerRecord<>(name, 0, 6L, null, null, List.of())).get().offset())
        .isEqualTo(2);

    var records = SERVED.read(List.of(new TopicPartition(name, 0)));
    var entries = readNatively(spec);

    var expected =
        List.of(tuple(0L, "n", text, 7L), tuple(1L, "k", text, 5L), tuple(2L, null, null, 6L));
    assertThat(records)
        .extracting(
            ConsumerRecord::offset,
            ConsumerRecord::key,
            ConsumerRecord::value,
            ConsumerRecord::timestamp)
        .isEqualTo(expected);
    assertThat(entries)
        .extracting(
            Entry::offset, Entry::key, Entry::value, entry -> entry.timestamp().toEpochMilli())
        .isEqualTo(expected);
    assertThat(records.get(0).headers().lastHeader("h").value())
        .asString(UTF_8)
        .isEqualTo("native");
    assertThat(entries.get(1).header("h").orElseThrow().value()).asString(UTF_8).isEqualTo("kafka");
  }

  @Test
  void bothSidesPutAKeyInTheSamePartition() throws Exception {
    var topic = SERVED.engine().topic(spec("keys").partitions(7));
    await(topic.ready());
    var producer = SERVED.producer();
    var keys = IntStream.range(0, 200).mapToObj(i -> "ключ-" + i).toList();
    var theirs =
        keys.stream().map(key -> producer.send(new ProducerRecord<>("keys", key, ""))).toList();
    var ours = keys.stream().map(key -> topic.send(key, "")).toList();

    for (int i = 0; i < keys.size(); i++) {
      assertThat(theirs.get(i).get().partition()).isEqualTo(await(ours.get(i)).partition());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "1", "all"})
  void overlappingRequestsKeepTheirOrder(String acks) {
    var partitions = SERVED.create("acks-" + acks, 1);
    var producer = SERVED.producer("acks", acks, "batch.size", "200", "linger.ms", "0");
    var values = IntStream.range(0, 2_000).mapToObj(Integer::toString).toList();
    values.forEach(value -> producer.send(new ProducerRecord<>("acks-" + acks, value)));

    Awaitility.await().until(() -> offset(partitions.get(0), OffsetSpec.latest()) == values.size());

    assertThat(SERVED.read(partitions)).extracting(ConsumerRecord::value).isEqualTo(values);
  }

  @Test
  void manyPartitionsWithBatchesOverEveryLimitAreAllReadInTheEnd() {
    var partitions = SERVED.create("wide", 40, "durability", "memory");
    var producer = SERVED.producer();
    for (int i = 0; i < 400; i++) {
      producer.send(
          new ProducerRecord<>("wide", i % 37, "" + i, "x".repeat(i % 11 == 0 ? 100_000 : 3_000)));
    }
    producer.flush();

    assertThat(SERVED.read(partitions, "max.partition.fetch.bytes", "20000"))
        .extracting(ConsumerRecord::key)
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 400).mapToObj(i -> "" + i).toList());
  }

  @Test
  void compactionLeavesGapsThatAConsumerCrosses() {
    var partitions =
        SERVED.create("latest", 1, "cleanup.policy", "compact", "delete.retention.ms", "0");
    var producer = SERVED.producer();
    producer.send(new ProducerRecord<>("latest", "a", "1"));
    producer.send(new ProducerRecord<>("latest", "a", "2"));
    producer.send(new ProducerRecord<>("latest", "b", "1"));
    producer.send(new ProducerRecord<>("latest", "b", null));
    producer.flush();

    Awaitility.await()
        .untilAsserted(
            () -> {
              await(SERVED.engine().admin().compact("latest"));
              assertThat(SERVED.read(partitions))
                  .extracting(ConsumerRecord::offset, ConsumerRecord::value)
                  .containsExactly(tuple(1L, "2"));
            });
  }

  @Test
  void offsetsAreFoundByTime() throws Exception {
    var partition = SERVED.create("times", 1).get(0);
    assertThat(offset(partition, OffsetSpec.maxTimestamp())).isEqualTo(-1);
    var producer = SERVED.producer("compression.type", "lz4");
    for (long time : new long[] {100, 300, 200, 900, 900, 400}) {
      producer.send(new ProducerRecord<>("times", 0, time, "k", "v"));
    }
    producer.flush();

    var found = SERVED.consumer().offsetsForTimes(Map.of(partition, 150L)).get(partition);

    assertThat(List.of(found.offset(), found.timestamp())).containsExactly(1L, 300L);
    assertThat(offset(partition, OffsetSpec.forTimestamp(901))).isEqualTo(-1);
    assertThat(offset(partition, OffsetSpec.maxTimestamp())).isEqualTo(3);
    assertThat(offset(partition, OffsetSpec.earliest())).isZero();
    assertThat(offset(partition, OffsetSpec.latest())).isEqualTo(6);
  }

  @Test
  void deletedRecordsAreOutOfRange() throws Exception {
    var partitions = SERVED.create("trimmed", 1);
    var producer = SERVED.producer();
    List.of("a", "b", "c").forEach(value -> producer.send(new ProducerRecord<>("trimmed", value)));
    producer.flush();

    SERVED
        .admin()
        .deleteRecords(Map.of(partitions.get(0), RecordsToDelete.beforeOffset(2)))
        .all()
        .get();

    assertThat(SERVED.read(partitions)).extracting(ConsumerRecord::value).containsExactly("c");
    var behind = SERVED.consumer("auto.offset.reset", "none");
    behind.assign(partitions);
    behind.seek(partitions.get(0), 1);
    assertThatThrownBy(() -> behind.poll(Duration.ofSeconds(60)))
        .isInstanceOf(OffsetOutOfRangeException.class);
  }

  @Test
  void whatATopicCannotTakeIsRefusedByName() {
    var partitions =
        SERVED.create("strict", 1, "cleanup.policy", "compact", "max.message.bytes", "1000");
    var producer = SERVED.producer();

    assertThatThrownBy(producer.send(new ProducerRecord<>("strict", "no key"))::get)
        .hasCauseInstanceOf(InvalidRecordException.class)
        .hasMessageContaining("has no key");
    assertThatThrownBy(producer.send(new ProducerRecord<>("strict", "k", "v".repeat(1_000)))::get)
        .hasCauseInstanceOf(RecordTooLargeException.class)
        .hasMessageContaining("max.message.bytes");
    assertThatThrownBy(producer.send(new ProducerRecord<>("__groups", "k", "v"))::get)
        .hasCauseInstanceOf(InvalidTopicException.class);
    assertThat(SERVED.read(partitions)).isEmpty();
  }

  @Test
  void aProducerThatThePartitionDoesNotKnowStartsAgain() throws Exception {
    var partitions = SERVED.create("reborn", 1);
    var producer = SERVED.producer();
    producer.send(new ProducerRecord<>("reborn", "before")).get();
    SERVED.admin().deleteTopics(List.of("reborn")).all().get();
    SERVED.create("reborn", 1);

    producer.send(new ProducerRecord<>("reborn", "after")).get();

    assertThat(SERVED.read(partitions)).extracting(ConsumerRecord::value).containsExactly("after");
  }

  @Test
  void aTopicIsCreatedOnFirstUseOnlyIfThatIsConfigured() throws Exception {
    assertThat(SERVED.consumer().partitionsFor("absent")).isEmpty();
    assertThat(SERVED.admin().listTopics().names().get()).doesNotContain("absent");

    try (var eager =
        new Served("suvanto.kafka { auto-create-topics = on, default-partitions = 3 }")) {
      assertThat(eager.consumer("allow.auto.create.topics", "false").partitionsFor("new"))
          .isEmpty();
      assertThat(eager.producer().partitionsFor("new")).hasSize(3);
    }
  }

  private static long offset(TopicPartition partition, OffsetSpec spec) throws Exception {
    return SERVED
        .admin()
        .listOffsets(Map.of(partition, spec))
        .partitionResult(partition)
        .get()
        .offset();
  }
}
