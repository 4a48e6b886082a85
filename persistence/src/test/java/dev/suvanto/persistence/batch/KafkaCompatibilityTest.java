package dev.suvanto.persistence.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.EndTransactionMarker;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MemoryRecordsBuilder;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Kafka's own client reads what we write, and we read what it writes. */
class KafkaCompatibilityTest {
  private static final Origin ORIGIN = new Origin(7, (short) 3, 40);
  private static final long BASE_OFFSET = 5_000_000_000L;
  private static final int LEADER_EPOCH = 9;
  private static final long HORIZON_MS = 1_700_000_000_000L;

  @Property(tries = 100, seed = "1")
  void kafkaReadsOurBatches(
      @ForAll long seed,
      @ForAll Compression compression,
      @ForAll boolean transactional,
      @ForAll boolean horizon) {
    var samples = Sample.some(new SplittableRandom(seed), BASE_OFFSET, 300);
    var ours = ours(samples, compression, transactional, horizon);

    var theirs = asKafka(ours);

    assertThat(read(theirs)).isEqualTo(samples);
    assertSameHeader(ours, theirs);
    assertThat(theirs.isTransactional()).isEqualTo(transactional);
    assertThat(theirs.deleteHorizonMs().isPresent()).isEqualTo(horizon);
  }

  @Property(tries = 100, seed = "2")
  void weReadKafkasBatches(
      @ForAll long seed,
      @ForAll Compression compression,
      @ForAll boolean transactional,
      @ForAll boolean horizon) {
    var samples = Sample.some(new SplittableRandom(seed), BASE_OFFSET, 300);
    var theirs = theirs(samples, compression, transactional, horizon);

    var ours = Samples.checked(Utils.toArray(theirs.buffer()));

    assertThat(Samples.read(ours)).isEqualTo(samples);
    assertSameHeader(ours, theirs.firstBatch());
    assertThat(ours.compression()).isEqualTo(compression);
    assertThat(ours.deleteHorizonMs())
        .isEqualTo(horizon ? OptionalLong.of(HORIZON_MS) : OptionalLong.empty());
  }

  @Property(tries = 50, seed = "3")
  void uncompressedBatchesAreTheSameBytes(
      @ForAll long seed, @ForAll boolean transactional, @ForAll boolean horizon) {
    var samples = Sample.some(new SplittableRandom(seed), BASE_OFFSET, 300);

    assertThat(Samples.stored(ours(samples, Compression.NONE, transactional, horizon)))
        .isEqualTo(
            Utils.toArray(theirs(samples, Compression.NONE, transactional, horizon).buffer()));
  }

  @Property
  void recordsThatShrinkAreReallyCompressed(@ForAll Compression compression) {
    var samples = List.of(new Sample(BASE_OFFSET, 1, "61", "00".repeat(200_000), List.of()));

    var theirs = asKafka(ours(samples, compression, false, false));

    assertThat(theirs.compressionType().name()).isEqualTo(compression.name());
    assertThat(theirs.sizeInBytes() < 20_000).isEqualTo(compression != Compression.NONE);
    assertThat(read(theirs)).isEqualTo(samples);
  }

  @Example
  void markersPassBothWays() {
    var theirs =
        MemoryRecords.withEndTransactionMarker(
            0, 77, 0, 7, (short) 3, new EndTransactionMarker(ControlRecordType.COMMIT, 2));
    var marker = Samples.checked(Utils.toArray(theirs.buffer()));

    var ours = new Marker(7, (short) 3, true, 2);

    assertThat(Marker.in(marker)).isEqualTo(ours);
    assertThat(marker.isControl()).isTrue();
    assertThat(marker.isTransactional()).isTrue();
    assertThat(Samples.stored(ours.toBatch(77))).isEqualTo(Samples.stored(marker));
  }

  private static Batch ours(
      List<Sample> samples, Compression compression, boolean transactional, boolean horizon) {
    var builder = new BatchBuilder(0);
    if (transactional) {
      builder.transactional();
    }
    if (horizon) {
      builder.deleteHorizon(HORIZON_MS);
    }
    var batch = Samples.copy(builder, samples).build(ORIGIN, compression);
    batch.assign(BASE_OFFSET, LEADER_EPOCH);
    return batch;
  }

  private static MemoryRecords theirs(
      List<Sample> samples, Compression compression, boolean transactional, boolean horizon) {
    var builder =
        new MemoryRecordsBuilder(
            new org.apache.kafka.common.utils.internals.ByteBufferOutputStream(1024),
            RecordBatch.MAGIC_VALUE_V2,
            org.apache.kafka.common.compress.Compression.of(
                    compression.name().toLowerCase(Locale.ROOT))
                .build(),
            TimestampType.CREATE_TIME,
            BASE_OFFSET,
            RecordBatch.NO_TIMESTAMP,
            ORIGIN.producerId(),
            ORIGIN.producerEpoch(),
            ORIGIN.baseSequence(),
            transactional,
            false,
            LEADER_EPOCH,
            Integer.MAX_VALUE,
            horizon ? HORIZON_MS : RecordBatch.NO_TIMESTAMP);
    for (var sample : samples) {
      builder.appendWithOffset(
          sample.offset(),
          sample.timestampMs(),
          Sample.bytes(sample.key()),
          Sample.bytes(sample.value()),
          sample.headers().stream()
              .map(header -> new RecordHeader(header.name(), Sample.bytes(header.value())))
              .toArray(Header[]::new));
    }
    return builder.build();
  }

  private static RecordBatch asKafka(Batch batch) {
    var theirs = MemoryRecords.readableRecords(ByteBuffer.wrap(Samples.stored(batch))).firstBatch();
    theirs.ensureValid();
    return theirs;
  }

  private static List<Sample> read(RecordBatch batch) {
    var samples = new ArrayList<Sample>();
    for (var record : batch) {
      samples.add(
          new Sample(
              record.offset(),
              record.timestamp(),
              hex(record.key()),
              hex(record.value()),
              Arrays.stream(record.headers())
                  .map(header -> new Sample.Header(header.key(), Sample.hex(header.value())))
                  .toList()));
    }
    return samples;
  }

  private static @Nullable String hex(@Nullable ByteBuffer bytes) {
    return Sample.hex(Utils.toNullableArray(bytes));
  }

  private static void assertSameHeader(Batch ours, RecordBatch theirs) {
    assertThat(ours.baseOffset()).isEqualTo(theirs.baseOffset());
    assertThat(ours.lastOffset()).isEqualTo(theirs.lastOffset());
    assertThat(ours.leaderEpoch()).isEqualTo(theirs.partitionLeaderEpoch());
    assertThat(ours.maxTimestampMs()).isEqualTo(theirs.maxTimestamp());
    assertThat(ours.producerId()).isEqualTo(theirs.producerId());
    assertThat(ours.producerEpoch()).isEqualTo(theirs.producerEpoch());
    assertThat(ours.baseSequence()).isEqualTo(theirs.baseSequence());
    assertThat(ours.lastSequence()).isEqualTo(theirs.lastSequence());
    assertThat(ours.recordCount()).isEqualTo(theirs.countOrNull());
    assertThat(ours.compression().name()).isEqualTo(theirs.compressionType().name());
    assertThat(ours.isTransactional()).isEqualTo(theirs.isTransactional());
    assertThat(ours.isControl()).isEqualTo(theirs.isControlBatch());
    assertThat(ours.deleteHorizonMs()).isEqualTo(theirs.deleteHorizonMs());
  }
}
