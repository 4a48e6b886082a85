package dev.suvanto.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.access.Rule;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two users may write to one topic, and neither under the other's producer id. */
class ProducerOwnersTest {
  private static final SimpleRecord RECORD = new SimpleRecord(1, new byte[1], new byte[1]);

  @AutoClose private final Served served = new Served(Guarded.ON, "suvanto.access.insecure = on");

  @BeforeEach
  void addUsers() {
    served.ensure("t");
    for (String user : List.of("ann", "bob")) {
      Guarded.addUser(served, user);
      Guarded.add(
          served,
          Rule.allow(user, Operation.WRITE, Resource.topic("t")),
          Rule.allow(user, Operation.WRITE, new Resource(Resource.Kind.TRANSACTIONAL_ID, user)));
    }
  }

  private static long producerId(RawClient client, @Nullable String transactionalId)
      throws IOException {
    var request =
        new InitProducerIdRequestData()
            .setTransactionalId(transactionalId)
            .setTransactionTimeoutMs(30_000);
    return client.call(request, 4, new InitProducerIdResponseData()).producerId();
  }

  private static Errors store(RawClient client, long id) throws IOException {
    var batch = MemoryRecords.withIdempotentRecords(Compression.NONE, id, (short) 0, 0, RECORD);
    return Requests.store(client, "t", Requests.bytes(batch));
  }

  @Test
  void anIdServesItsOwnerOnAnyConnectionAndNobodyElse() throws IOException {
    try (var ann = Guarded.signIn(served, "ann");
        var annAgain = Guarded.signIn(served, "ann");
        var bob = Guarded.signIn(served, "bob")) {
      long anns = producerId(ann, null);
      long aNativeProducers = 1;

      assertThat(store(bob, anns)).isEqualTo(Errors.CLUSTER_AUTHORIZATION_FAILED);
      assertThat(store(bob, aNativeProducers)).isEqualTo(Errors.CLUSTER_AUTHORIZATION_FAILED);
      assertThat(store(annAgain, anns)).isEqualTo(Errors.NONE);
    }
  }

  @Test
  void aTransactionalIdOfOnesOwnOpensNobodyElsesTransaction() throws IOException {
    try (var ann = Guarded.signIn(served, "ann");
        var bob = Guarded.signIn(served, "bob")) {
      var batch =
          MemoryRecords.withTransactionalRecords(
              Compression.NONE, producerId(ann, "ann"), (short) 0, 0, RECORD);
      var request = Requests.produce("t", Requests.bytes(batch)).setTransactionalId("bob");

      assertThat(Requests.answers(bob.call(request, Requests.PRODUCE, new ProduceResponseData())))
          .extracting(answer -> Errors.forCode(answer.errorCode()))
          .containsExactly(Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED);
    }
  }

  @Test
  void kafkasProducerCommitsUnderItsOwnId() {
    var config =
        served.config(Guarded.as("PLAIN", "ann", Guarded.PASSWORD, "transactional.id", "ann"));
    try (var ann = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
      ann.initTransactions();
      ann.beginTransaction();
      var sent = ann.send(new ProducerRecord<>("t", "k", "v"));
      ann.commitTransaction();

      assertThat(sent).succeedsWithin(Duration.ZERO);
    }
  }
}
