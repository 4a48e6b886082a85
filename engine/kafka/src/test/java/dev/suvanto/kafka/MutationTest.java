package dev.suvanto.kafka;

import static dev.suvanto.kafka.Requests.FETCH;
import static dev.suvanto.kafka.Requests.batch;
import static dev.suvanto.kafka.Requests.fetch;
import static dev.suvanto.kafka.Requests.records;
import static dev.suvanto.kafka.Requests.resealed;
import static dev.suvanto.kafka.Requests.store;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.io.IOException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Damaged frames and batches bring no crash, no hang and no large allocation. */
class MutationTest {
  private static final int MOST_ALLOCATED_BYTES = 32 << 20;
  private static final int FETCH_TERMS_END = 26;
  private static final int[] EXTREMES = {
    0, -1, -2, 1 << 16, 1 << 24, Integer.MAX_VALUE, Integer.MIN_VALUE, 0xffffff07
  };

  private static final AtomicInteger TOPICS = new AtomicInteger();
  private static Served served;
  private static RawClient bystander;
  private static List<ApiVersion> calls;

  @BeforeContainer
  static void start() throws IOException {
    served = new Served();
    served.create("bystander", 1, "durability", "memory");
    bystander = new RawClient(served.address());
    calls =
        List.copyOf(
            bystander
                .call(new ApiVersionsRequestData(), 0, new ApiVersionsResponseData())
                .apiKeys());
  }

  @AfterContainer
  static void stop() throws IOException {
    bystander.close();
    served.close();
  }

  /** Changes a few places from {@code from} on, and may cut the bytes short or lengthen them. */
  private static byte[] mutated(byte[] original, int from, SplittableRandom random) {
    var bytes = original.clone();
    for (int left = random.nextInt(1, 4); left > 0; left--) {
      int at = random.nextInt(from, bytes.length);
      switch (random.nextInt(6)) {
        case 0, 1 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
        case 2 -> bytes[at] = (byte) random.nextInt();
        case 3, 4 -> {
          var number =
              ByteBuffer.allocate(4).putInt(EXTREMES[random.nextInt(EXTREMES.length)]).array();
          System.arraycopy(number, 0, bytes, at, Math.min(4, bytes.length - at));
        }
        default -> bytes = Arrays.copyOf(bytes, at + random.nextInt(1, 9));
      }
    }
    return bytes;
  }

  @Property(tries = 1_500, seed = "7", shrinking = ShrinkingMode.OFF)
  void aDamagedFrameIsAnsweredOrEndsItsConnection(@ForAll long seed) throws IOException {
    var random = new SplittableRandom(seed);
    var call = calls.get(random.nextInt(calls.size()));
    var key = ApiKeys.forId(call.apiKey());
    int version =
        random.nextInt(Math.max(call.minVersion(), key.oldestVersion()), call.maxVersion() + 1);
    served.ensure("subject");
    var sound = RawClient.frame(Specimens.of(key, version, "subject"), version, 1);
    var frame = mutated(sound, 4, random);
    long before = Allocation.ofListeners();

    try (var client = new RawClient(served.address())) {
      client.write(ByteBuffer.wrap(frame).putInt(0, frame.length - 4).array());
      if (!mayWait(key, sound, frame)) {
        awaitReplyOrEnd(client);
      }
    }

    assertThat(store(bystander, "bystander", Requests.batchOf(1))).isEqualTo(Errors.NONE);
    assertThat(Allocation.ofListeners() - before).isLessThan(MOST_ALLOCATED_BYTES);
  }

  /** A join waits for other members, and a fetch for as long as its first fields say. */
  private static boolean mayWait(ApiKeys key, byte[] sound, byte[] damaged) {
    int mismatch = Arrays.mismatch(sound, 4, sound.length, damaged, 4, damaged.length);
    return key == ApiKeys.JOIN_GROUP || (key == ApiKeys.FETCH && mismatch < FETCH_TERMS_END);
  }

  /** A request that asks for no reply is followed by one that does. */
  private static void awaitReplyOrEnd(RawClient client) throws IOException {
    try {
      client.send(new ApiVersionsRequestData(), 0);
    } catch (SocketException ended) {
      return;
    }
    var unused = client.isAnswered();
  }

  @Property(tries = 10, seed = "7", shrinking = ShrinkingMode.OFF)
  void aDamagedBatchIsRefusedUnlessEveryReaderCanReadIt(@ForAll long seed) throws IOException {
    var random = new SplittableRandom(seed);
    var topic = "batches-" + TOPICS.incrementAndGet();
    served.create(topic, 1, "durability", "memory");
    var headers = new Header[] {new RecordHeader("h", new byte[2]), new RecordHeader("", null)};
    var outcomes = new ArrayList<Errors>();
    for (int i = 0; i < 400; i++) {
      var compression =
          Compression.of(CompressionType.forId(random.nextInt(3) > 0 ? random.nextInt(5) : 0))
              .build();
      var sound =
          batch(
              compression,
              new SimpleRecord(5, new byte[3], new byte[9], headers),
              new SimpleRecord(900, (byte[]) null, null));
      var damaged = mutated(sound, random.nextBoolean() ? Requests.RECORDS_AT : 0, random);
      long before = Allocation.ofListeners();
      outcomes.add(
          store(
              bystander,
              topic,
              damaged.length > Requests.RECORDS_AT ? resealed(damaged) : damaged));
      assertThat(Allocation.ofListeners() - before).isLessThan(MOST_ALLOCATED_BYTES);
    }

    assertThat(outcomes)
        .contains(Errors.NONE, Errors.INVALID_RECORD)
        .doesNotContain(Errors.UNKNOWN_SERVER_ERROR);
    var stored = records(bystander.call(fetch(topic, 0), FETCH, new FetchResponseData()));
    var kafkasView = new ArrayList<Long>();
    stored.batches().forEach(batch -> batch.ensureValid());
    stored.records().forEach(record -> kafkasView.add(record.offset()));
    var ownView = new ArrayList<Long>();
    var reader = served.engine().topic(TopicSpec.of(topic, Codec.bytes(), Codec.bytes())).reader();
    Served.await(reader.stopAtEnd().forEach(entry -> ownView.add(entry.offset())).done());
    assertThat(kafkasView).isNotEmpty().isEqualTo(ownView);
  }
}
