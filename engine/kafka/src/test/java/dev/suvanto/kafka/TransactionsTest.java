package dev.suvanto.kafka;

import static dev.suvanto.kafka.Served.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class TransactionsTest {
  private static final Served SERVED = new Served();

  @AfterAll
  static void close() throws Exception {
    SERVED.close();
  }

  private static KafkaProducer<String, String> producer(String id, String timeoutMs) {
    var producer = SERVED.producer("transactional.id", id, "transaction.timeout.ms", timeoutMs);
    producer.initTransactions();
    return producer;
  }

  /** Begins a transaction and stores a value in each partition. */
  private static void write(
      KafkaProducer<String, String> producer, List<TopicPartition> partitions, String value) {
    producer.beginTransaction();
    partitions.forEach(
        each -> producer.send(new ProducerRecord<>(each.topic(), each.partition(), "k", value)));
    producer.flush();
  }

  private static List<String> values(List<TopicPartition> partitions, String isolation) {
    return SERVED.read(partitions, "isolation.level", isolation).stream()
        .map(ConsumerRecord::value)
        .toList();
  }

  @Test
  void aCommittedReaderOfEitherKindSeesNeitherAbortedNorOpenTransactions() {
    var partitions = SERVED.create("ledger", 2);
    var producer = producer("writer", "60000");
    write(producer, partitions, "committed");
    producer.commitTransaction();
    write(producer, partitions, "aborted");
    producer.abortTransaction();
    write(producer, partitions, "again");
    producer.commitTransaction();
    write(producer, partitions, "open");
    var natively = new ArrayList<String>();
    var topic = SERVED.engine().topic(TopicSpec.of("ledger", Codec.utf8(), Codec.utf8()));

    await(
        topic
            .reader()
            .stopAfter(4)
            .forEachBatch(
                entries -> {
                  synchronized (natively) {
                    entries.forEach(entry -> natively.add(entry.value()));
                  }
                })
            .done());

    assertThat(natively).containsExactlyInAnyOrder("committed", "committed", "again", "again");
    for (var one : partitions) {
      assertThat(values(List.of(one), "read_committed")).containsExactly("committed", "again");
      assertThat(values(List.of(one), "read_uncommitted"))
          .containsExactly("committed", "aborted", "again", "open");
    }
  }

  @Test
  void aKafkaReaderSeesOnlyTheNativeTransactionsThatCommitted() {
    var partitions = SERVED.create("native", 1);
    var topic = SERVED.engine().topic(TopicSpec.of("native", Codec.utf8(), Codec.utf8()));
    var transactor = SERVED.engine().transactor("native");
    for (var value : List.of("aborted", "committed")) {
      var transaction = transactor.begin();
      transaction.send(topic, "k", value);
      Awaitility.await().until(() -> values(partitions, "read_uncommitted").contains(value));
      await(value.equals("aborted") ? transaction.abort() : transaction.commit());
    }

    Awaitility.await()
        .untilAsserted(
            () -> assertThat(values(partitions, "read_committed")).containsExactly("committed"));
  }

  @Test
  void aSuccessorFencesItsPredecessorAndAbortsItsWork() {
    var partitions = SERVED.create("fenced", 1);
    var old = producer("shared", "60000");
    write(old, partitions, "old");

    var successor = producer("shared", "60000");
    write(successor, partitions, "new");
    successor.commitTransaction();

    assertThatThrownBy(old::commitTransaction).isInstanceOf(ProducerFencedException.class);
    assertThat(values(partitions, "read_committed")).containsExactly("new");
  }

  @Test
  void aTransactionThatItsCoordinatorAbortedTakesNothingMore() {
    var partitions = SERVED.create("slow", 1);
    var producer = producer("slow", "60000");
    write(producer, partitions, "late");
    await(SERVED.engine().admin().abortTransaction("slow"));

    assertThatThrownBy(producer.send(new ProducerRecord<>("slow", "later"))::get)
        .hasCauseInstanceOf(InvalidProducerEpochException.class);
    assertThatThrownBy(producer::commitTransaction).isInstanceOf(KafkaException.class);
    assertThat(values(partitions, "read_committed")).isEmpty();
  }

  @Test
  void offsetsAreCommittedWithTheRecordsOrNotAtAll() {
    var input = SERVED.create("input", 1).get(0);
    var output = SERVED.create("output", 1);
    var consumer = SERVED.consumer("group.id", "copier", "enable.auto.commit", "false");
    var producer = producer("copier", "60000");

    write(producer, output, "kept");
    producer.sendOffsetsToTransaction(
        Map.of(input, new OffsetAndMetadata(3)), consumer.groupMetadata());
    producer.commitTransaction();
    write(producer, output, "dropped");
    producer.sendOffsetsToTransaction(
        Map.of(input, new OffsetAndMetadata(9)), consumer.groupMetadata());
    producer.abortTransaction();

    assertThat(consumer.committed(Set.of(input)).get(input).offset()).isEqualTo(3);
    assertThat(values(output, "read_committed")).containsExactly("kept");
  }

  @Test
  void aTimeOutPastTheLimitIsRefused() {
    assertThatThrownBy(() -> producer("patient", "2000000000")).hasMessageContaining("timeout");
  }
}
