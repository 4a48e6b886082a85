package dev.suvanto.kafka;

import static dev.suvanto.kafka.Requests.FETCH;
import static dev.suvanto.kafka.Requests.PRODUCE;
import static dev.suvanto.kafka.Requests.answers;
import static dev.suvanto.kafka.Requests.batch;
import static dev.suvanto.kafka.Requests.batchOf;
import static dev.suvanto.kafka.Requests.bytes;
import static dev.suvanto.kafka.Requests.fetch;
import static dev.suvanto.kafka.Requests.produce;
import static dev.suvanto.kafka.Requests.records;
import static dev.suvanto.kafka.Requests.resealed;
import static dev.suvanto.kafka.Requests.store;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.EndTransactionMarker;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.xerial.snappy.Snappy;

/** What a client library hides: order, silence, waiting, and the bytes of batches. */
class ProtocolTest {
  private static final Served SERVED = new Served();
  private static final SimpleRecord RECORD = new SimpleRecord(42, new byte[] {1}, new byte[100]);

  private String topic;
  private RawClient client;

  @BeforeEach
  void connect(TestInfo test) throws IOException {
    topic = test.getTestMethod().orElseThrow().getName();
    SERVED.create(topic, 1);
    client = new RawClient(SERVED.address());
  }

  @AfterEach
  void disconnect() throws IOException {
    client.close();
  }

  @AfterAll
  static void close() throws IOException {
    SERVED.close();
  }

  private MemoryRecords stored() throws IOException {
    return records(client.call(fetch(topic, 0), FETCH, new FetchResponseData()));
  }

  @Test
  void aNewerClientIsToldTheVersionsInTheOldestForm() throws IOException {
    var frame = RawClient.frame(new ApiVersionsRequestData(), 0, 1);
    client.write(ByteBuffer.wrap(frame).putShort(6, (short) 99).array());

    var reply = client.receive(0, new ApiVersionsResponseData());

    assertThat(reply.errorCode()).isEqualTo(Errors.UNSUPPORTED_VERSION.code());
    assertThat(reply.apiKeys().find(ApiKeys.API_VERSIONS.id).maxVersion()).isEqualTo((short) 4);
    assertThat(reply.apiKeys().find(ApiKeys.PRODUCE.id).minVersion()).isZero();
  }

  @Test
  void everyAdvertisedVersionOfEveryCallIsAnsweredInItsOwnForm() throws IOException {
    var advertised = client.call(new ApiVersionsRequestData(), 0, new ApiVersionsResponseData());
    assertThat(advertised.apiKeys()).hasSizeGreaterThan(15);

    for (var row : advertised.apiKeys()) {
      var key = ApiKeys.forId(row.apiKey());
      for (int version = Math.max(row.minVersion(), key.oldestVersion());
          version <= row.maxVersion();
          version++) {
        for (boolean existing : new boolean[] {true, false}) {
          SERVED.ensure("subject");
          var request = Specimens.of(key, version, existing ? "subject" : "no such name");
          try (var fresh = new RawClient(SERVED.address())) {
            var reply = fresh.call(request, version, key.messageType.newResponse());
            assertThat(reply.toString())
                .as("%s version %s", key, version)
                .doesNotContainIgnoringCase("errorCode=-1");
          } catch (IOException e) {
            throw new AssertionError(
                key + " version " + version + " was not answered: " + request, e);
          }
        }
      }
    }
  }

  @Test
  void aBatchComesBackAsItWasSentButForItsPlace() throws IOException {
    var sent = batch(Compression.zstd().level(9).build(), RECORD, RECORD);
    assertThat(store(client, topic, sent)).isEqualTo(Errors.NONE);

    var fetched = bytes(stored());

    assertThat(Arrays.copyOfRange(fetched, 16, fetched.length))
        .isEqualTo(Arrays.copyOfRange(sent, 16, sent.length));
  }

  @Test
  void repliesKeepTheOrderOfTheirRequestsAndSilentOnesHaveNone() throws IOException {
    client.send(produce(topic, batchOf(1)), PRODUCE);
    client.send(produce("absent", batchOf(1)), PRODUCE);
    client.send(produce(topic, batchOf(1)).setAcks((short) 0), PRODUCE);
    client.send(fetch(topic, 0), FETCH);
    client.send(new MetadataRequestData(), 12);

    assertThat(answers(client.receive(PRODUCE, new ProduceResponseData())).get(0).errorCode())
        .isZero();
    assertThat(answers(client.receive(PRODUCE, new ProduceResponseData())).get(0).errorCode())
        .isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
    assertThat(records(client.receive(FETCH, new FetchResponseData())).records()).hasSize(2);
    assertThat(client.receive(12, new MetadataResponseData()).brokers()).hasSize(1);
  }

  @Test
  void aSilentRequestThatFailsEndsItsConnection() throws IOException {
    client.send(produce("absent", batchOf(1)).setAcks((short) 0), PRODUCE);

    assertThat(client.isAnswered()).isFalse();
  }

  @Test
  void aFrameMayArriveAByteAtATime() throws IOException {
    for (byte each : RawClient.frame(produce(topic, batchOf(10)), PRODUCE, 1)) {
      client.write(new byte[] {each});
    }

    assertThat(answers(client.receive(PRODUCE, new ProduceResponseData())).get(0).errorCode())
        .isZero();
  }

  @Test
  void aFetchWaitsUntilItHasItsMinimum() throws IOException {
    client.send(fetch(topic, 0).setMinBytes(2_500).setMaxWaitMs(Integer.MAX_VALUE), FETCH);

    try (var writer = new RawClient(SERVED.address())) {
      for (int i = 0; i < 3; i++) {
        store(writer, topic, batchOf(1_000));
      }
    }

    assertThat(records(client.receive(FETCH, new FetchResponseData())).records()).hasSize(3);
  }

  @Test
  void aConsumerAtTheEndGetsWhatCameBetweenItsFetchesWhereverItThenAsks() throws IOException {
    store(client, topic, batchOf(1));
    var offsets = new ArrayList<Long>();

    for (long from : new long[] {0, 1, 0, 3, 4}) {
      var request = fetch(topic, from).setMinBytes(1).setMaxWaitMs(Integer.MAX_VALUE);
      var reply = client.call(request, FETCH, new FetchResponseData());
      records(reply).records().forEach(record -> offsets.add(record.offset()));
      store(client, topic, batchOf(1));
    }

    assertThat(offsets).containsExactly(0L, 1L, 0L, 1L, 2L, 3L, 4L);
  }

  @Test
  void aWaitingFetchHearsThatItsTopicIsGone() throws Exception {
    client.send(fetch(topic, 0).setMinBytes(1).setMaxWaitMs(Integer.MAX_VALUE), FETCH);

    Served.await(SERVED.engine().admin().deleteTopic(topic));

    var reply = client.receive(FETCH, new FetchResponseData());
    assertThat(reply.responses().get(0).partitions().get(0).errorCode())
        .isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
  }

  @Test
  void aRetryIsStoredOnceAndAGapIsRefused() throws IOException {
    var first =
        bytes(MemoryRecords.withIdempotentRecords(Compression.NONE, 7, (short) 1, 0, RECORD));
    var gap = bytes(MemoryRecords.withIdempotentRecords(Compression.NONE, 7, (short) 1, 2, RECORD));
    var stale =
        bytes(MemoryRecords.withIdempotentRecords(Compression.NONE, 7, (short) 0, 1, RECORD));

    var reply =
        client.call(produce(topic, first, first, gap, stale), PRODUCE, new ProduceResponseData());

    assertThat(answers(reply))
        .extracting(PartitionProduceResponse::baseOffset)
        .containsExactly(0L, 0L, -1L, -1L);
    assertThat(answers(reply))
        .extracting(answer -> Errors.forCode(answer.errorCode()))
        .endsWith(Errors.OUT_OF_ORDER_SEQUENCE_NUMBER, Errors.INVALID_PRODUCER_EPOCH);
    assertThat(stored().records()).hasSize(1);
  }

  @Test
  void anUnknownProducerIsToldApartFromAGap() throws IOException {
    var later = MemoryRecords.withIdempotentRecords(Compression.NONE, 7, (short) 0, 5, RECORD);

    assertThat(store(client, topic, bytes(later))).isEqualTo(Errors.UNKNOWN_PRODUCER_ID);
  }

  @Test
  void aBadBatchCostsOnlyItself() throws IOException {
    var flipped = batchOf(10);
    flipped[70] ^= 1;
    var marker =
        bytes(
            MemoryRecords.withEndTransactionMarker(
                7, (short) 0, new EndTransactionMarker(ControlRecordType.COMMIT, 0)));
    var transactional =
        bytes(MemoryRecords.withTransactionalRecords(Compression.NONE, 7, (short) 0, 0, RECORD));
    var two = ByteBuffer.allocate(2 * batchOf(1).length).put(batchOf(1)).put(batchOf(1)).array();
    var miscounted = resealed(ByteBuffer.wrap(batchOf(10)).putInt(57, 2).array());
    var padded = resealed(Arrays.copyOf(batchOf(10), batchOf(10).length + 1));

    var reply =
        client.call(
            produce(
                topic,
                flipped,
                marker,
                transactional,
                two,
                miscounted,
                padded,
                new byte[0],
                batchOf(1)),
            PRODUCE,
            new ProduceResponseData());

    assertThat(answers(reply))
        .extracting(answer -> Errors.forCode(answer.errorCode()))
        .containsExactly(
            Errors.CORRUPT_MESSAGE,
            Errors.INVALID_RECORD,
            Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED,
            Errors.INVALID_RECORD,
            Errors.INVALID_RECORD,
            Errors.INVALID_RECORD,
            Errors.INVALID_RECORD,
            Errors.NONE);
    assertThat(stored().records()).hasSize(1);
  }

  @Test
  void aHeaderThatLacksItsGreatestTimestampIsGivenIt() throws IOException {
    var sent =
        ByteBuffer.wrap(batch(Compression.NONE, RECORD)).putLong(Requests.MAX_TIMESTAMP_AT, -1);
    store(client, topic, resealed(sent.array()));

    var batch = stored().firstBatch();

    assertThat(batch.isValid()).isTrue();
    assertThat(batch.maxTimestamp()).isEqualTo(42);
  }

  @Test
  void snappyMayComeAsOneBareBlock() throws IOException {
    var plain = batch(Compression.NONE, RECORD);
    var block = Snappy.compress(Arrays.copyOfRange(plain, Requests.RECORDS_AT, plain.length));
    var sent =
        ByteBuffer.allocate(Requests.RECORDS_AT + block.length)
            .put(plain, 0, Requests.RECORDS_AT)
            .put(block);

    assertThat(
            store(
                client, topic, resealed(sent.putShort(Requests.ATTRIBUTES_AT, (short) 2).array())))
        .isEqualTo(Errors.NONE);
    assertThat(stored().records()).extracting(SimpleRecord::new).containsExactly(RECORD);
  }

  @Test
  void theEnginesOwnTopicsCanBeNeitherWrittenNorRead() throws IOException {
    assertThat(store(client, "__groups", batchOf(1))).isEqualTo(Errors.INVALID_TOPIC_EXCEPTION);
    assertThat(
            client
                .call(fetch("__groups", 0), FETCH, new FetchResponseData())
                .responses()
                .get(0)
                .partitions()
                .get(0)
                .errorCode())
        .isEqualTo(Errors.INVALID_TOPIC_EXCEPTION.code());
  }
}
