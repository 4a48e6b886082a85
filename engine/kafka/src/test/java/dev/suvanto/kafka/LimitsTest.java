package dev.suvanto.kafka;

import static dev.suvanto.kafka.Requests.FETCH;
import static dev.suvanto.kafka.Requests.PRODUCE;
import static dev.suvanto.kafka.Requests.answers;
import static dev.suvanto.kafka.Requests.batch;
import static dev.suvanto.kafka.Requests.batchOf;
import static dev.suvanto.kafka.Requests.fetch;
import static dev.suvanto.kafka.Requests.produce;
import static dev.suvanto.kafka.Requests.records;
import static dev.suvanto.kafka.Requests.resealed;
import static dev.suvanto.kafka.Requests.store;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jpountz.xxhash.XXHashFactory;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;

/** Each limit holds, costs only the client that passes it, and gives its memory back. */
class LimitsTest {
  private static Served served(String settings) {
    var served = new Served("suvanto.kafka {" + settings + "}");
    Served.await(served.engine().admin().createTopic("t", 1, Map.of("durability", "memory")));
    return served;
  }

  private static boolean isAnswered(Served served, byte[] frame) throws IOException {
    try (var client = new RawClient(served.address())) {
      client.write(frame);
      return client.isAnswered();
    }
  }

  private static byte[] frame(ApiMessage request, int version) {
    return RawClient.frame(request, version, 1);
  }

  private static MetadataRequestData about(int topics) {
    return new MetadataRequestData()
        .setTopics(Collections.nCopies(topics, new MetadataRequestTopic().setName("t")));
  }

  @Test
  void aRequestPastALimitEndsItsConnection() throws IOException {
    try (var served =
        served("max-request-size = 4k, max-list-length = 100, max-request-fields = 300")) {
      assertThat(isAnswered(served, frame(produce("t", batchOf(3_900)), PRODUCE))).isTrue();
      for (int size : new int[] {4_097, Integer.MAX_VALUE, -1, 0}) {
        assertThat(isAnswered(served, ByteBuffer.allocate(4).putInt(size).array())).isFalse();
      }
      assertThat(isAnswered(served, frame(about(100), 1))).isTrue();
      assertThat(isAnswered(served, frame(about(101), 1))).isFalse();
      assertThat(isAnswered(served, frame(about(50), 12))).isTrue();
      assertThat(isAnswered(served, frame(about(100), 12))).isFalse();
      assertThat(isAnswered(served, frame(about(1), 13))).isFalse();
    }
  }

  @Test
  void batchesShareWhatTheirRequestMayUnpackTo() throws IOException {
    try (var served = served("max-unpacked-size = 1m");
        var client = new RawClient(served.address())) {
      for (var codec : new String[] {"gzip", "snappy", "lz4", "zstd"}) {
        var packed = batch(Compression.of(codec).build(), new SimpleRecord(new byte[400_000]));

        var reply =
            client.call(
                produce("t", packed, packed, packed, batchOf(1)),
                PRODUCE,
                new ProduceResponseData());

        assertThat(answers(reply))
            .extracting(answer -> Errors.forCode(answer.errorCode()))
            .containsExactly(Errors.NONE, Errors.NONE, Errors.MESSAGE_TOO_LARGE, Errors.NONE);
      }
    }
  }

  @Test
  void aSizeThatABatchOnlyClaimsIsNeverAllocated() throws IOException {
    var claim = Arrays.copyOf(batchOf(1), Requests.RECORDS_AT + 6);
    ByteBuffer.wrap(claim)
        .putShort(Requests.ATTRIBUTES_AT, (short) 2)
        .put(Requests.RECORDS_AT, new byte[] {-1, -1, -1, -1, 1, 0});
    var empty = batch(Compression.lz4().build(), new SimpleRecord(new byte[1]));
    var many = new byte[1_000][];
    Arrays.fill(many, withLargestBlocks(empty));
    try (var served = served("");
        var client = new RawClient(served.address())) {
      store(client, "t", batchOf(1));
      long before = Allocation.ofListeners();

      assertThat(store(client, "t", resealed(claim))).isEqualTo(Errors.INVALID_RECORD);
      var reply = client.call(produce("t", many), PRODUCE, new ProduceResponseData());

      assertThat(answers(reply).get(0).errorCode()).isZero();
      assertThat(Allocation.ofListeners() - before).isLessThan(200 << 20);
    }
  }

  /** The same LZ4 frame, with a header that tells its reader to expect blocks of 4 MB. */
  private static byte[] withLargestBlocks(byte[] batch) {
    int flags = Requests.RECORDS_AT + 4;
    batch[flags + 1] = 0x70;
    batch[flags + 2] = (byte) (XXHashFactory.safeInstance().hash32().hash(batch, flags, 2, 0) >> 8);
    return resealed(batch);
  }

  @Test
  void aConnectionTooManyIsClosedUntilAnotherLeaves() throws IOException {
    var hello = frame(new ApiVersionsRequestData(), 0);
    try (var served = served("max-connections = 1")) {
      try (var first = new RawClient(served.address())) {
        assertThat(store(first, "t", batchOf(1))).isEqualTo(Errors.NONE);

        assertThat(isAnswered(served, new byte[0])).isFalse();
      }
      await().ignoreExceptions().until(() -> isAnswered(served, hello));
    }
  }

  @Test
  void anIdleConnectionIsClosed() throws IOException {
    try (var served = served("idle-timeout = 50ms")) {
      assertThat(isAnswered(served, new byte[0])).isFalse();
    }
  }

  @Test
  void aRequestThatNeverEndsHoldsItsMemoryOnlyUntilItsTimeIsUp() throws IOException {
    var whole = frame(produce("t", batchOf(20_000)), PRODUCE);
    try (var served = served("request-memory = 1k, transfer-timeout = 300ms");
        var stalled = new RawClient(served.address())) {
      stalled.write(Arrays.copyOf(whole, 100));

      assertThat(isAnswered(served, whole)).isTrue();
      assertThat(stalled.isAnswered()).isFalse();
    }
  }

  @Test
  void writersTakeTurnsAtMemoryThatIsTooSmallForOne() throws IOException {
    try (var served = served("request-memory = 1k")) {
      var clients = new ArrayList<RawClient>();
      for (int i = 0; i < 8; i++) {
        clients.add(new RawClient(served.address()));
        clients.get(i).send(produce("t", batchOf(20_000)), PRODUCE);
        clients.get(i).send(produce("t", batchOf(20_000)), PRODUCE);
        if (i % 2 == 1) {
          clients.get(i).close();
        }
      }

      for (int i = 0; i < 8; i += 2) {
        try (var client = clients.get(i)) {
          assertThat(client.isAnswered()).isTrue();
          assertThat(client.isAnswered()).isTrue();
        }
      }
    }
  }

  @Test
  void aClientThatStopsReadingIsNoLongerServedAndItsMemoryComesBackWhenItLeaves()
      throws IOException {
    try (var served = served("reply-memory = 500k, max-fetch-size = 1m");
        var other = new RawClient(served.address())) {
      store(other, "t", batchOf(1_000_000));
      try (var deaf = new RawClient(served.address())) {
        for (int i = 0; i < 100; i++) {
          deaf.send(fetch("t", 0), FETCH);
        }
        deaf.send(produce("t", batchOf(1)), PRODUCE);

        await()
            .until(
                () ->
                    fetched(other).responses().get(0).partitions().get(0).records().sizeInBytes()
                        == 0);
        assertThat(fetched(other).responses().get(0).partitions().get(0).highWatermark())
            .isEqualTo(1);
      }
      await().until(() -> records(fetched(other)).sizeInBytes() > 1_000_000);
    }
  }

  @Test
  void aClientThatStopsReadingIsClosedInTheEnd() throws IOException {
    try (var served = served("transfer-timeout = 1s");
        var deaf = new RawClient(served.address())) {
      store(deaf, "t", batchOf(1_000_000));

      await()
          .until(
              () -> {
                try {
                  for (int i = 0; i < 10; i++) {
                    deaf.send(fetch("t", 0), FETCH);
                  }
                  return false;
                } catch (IOException closed) {
                  return true;
                }
              });
    }
  }

  /** Its reply repeats the names, which come to 12 MB: more than a socket holds. */
  private static byte[] longQuestion() {
    var topics =
        IntStream.range(0, 400)
            .mapToObj(i -> new MetadataRequestTopic().setName(i + "n".repeat(30_000)));
    return frame(new MetadataRequestData().setTopics(topics.toList()), 1);
  }

  private static long liveHeapBytes() {
    var memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    return memory.getHeapMemoryUsage().getUsed();
  }

  @Test
  void aReplyThatIsNotReadKeepsNothingOnTheHeap() throws IOException {
    var question = longQuestion();
    try (var served = served("reply-memory = 100m");
        var first = new RawClient(served.address());
        var second = new RawClient(served.address());
        var third = new RawClient(served.address())) {
      store(first, "t", batchOf(1));
      long before = liveHeapBytes();

      for (var deaf : List.of(first, second, third)) {
        deaf.write(question);
        await().until(deaf::hasUnread);
      }

      await().until(() -> liveHeapBytes() - before < question.length);
      assertThat(first.isAnswered()).isTrue();
    }
  }

  @Test
  void repliesThatBringNoRecordsCannotPileUpEither() throws IOException {
    var question = longQuestion();
    try (var served = served("reply-memory = 1m");
        var deaf = new RawClient(served.address())) {
      deaf.write(question);
      await().until(deaf::hasUnread);

      assertThat(isAnswered(served, question)).isFalse();
      assertThat(isAnswered(served, frame(about(1), 1))).isTrue();
      assertThat(deaf.isAnswered()).isTrue();
      await().until(() -> isAnswered(served, question));
    }
  }

  @Test
  void recordsThatArriveBetweenTwoFetchesLeaveRoomForTheSecond() throws IOException {
    try (var served = served("reply-memory = 500k");
        var client = new RawClient(served.address())) {
      var waiting = fetch("t", 0).setMinBytes(1).setMaxWaitMs(1);
      client.call(waiting, FETCH, new FetchResponseData());

      store(client, "t", batchOf(600_000));

      var reply = client.call(waiting.setMaxWaitMs(30_000), FETCH, new FetchResponseData());
      assertThat(records(reply).sizeInBytes()).isGreaterThan(600_000);
    }
  }

  @Test
  void whatIsAskedTwiceIsAnsweredOnce() throws IOException {
    var fetch = fetch("t", 0);
    var topic = fetch.topics().get(0);
    topic.setPartitions(Collections.nCopies(1_000, topic.partitions().get(0)));
    var resource =
        new DescribeConfigsResource()
            .setResourceType(ConfigResource.Type.TOPIC.id())
            .setResourceName("t");
    var describe =
        new DescribeConfigsRequestData().setResources(Collections.nCopies(1_000, resource));
    try (var served = served("");
        var client = new RawClient(served.address())) {
      assertThat(client.call(fetch, FETCH, new FetchResponseData()).responses().get(0).partitions())
          .hasSize(1);
      assertThat(client.call(describe, 4, new DescribeConfigsResponseData()).results()).hasSize(1);
    }
  }

  private static FetchResponseData fetched(RawClient client) throws IOException {
    return client.call(fetch("t", 0), FETCH, new FetchResponseData());
  }
}
