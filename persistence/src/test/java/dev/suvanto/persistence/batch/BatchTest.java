package dev.suvanto.persistence.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class BatchTest {
  private static final Origin ORIGIN = new Origin(7, (short) 3, 40);

  @Property(tries = 100, seed = "1")
  void appendedRecordsReadBackFromTheMiddleOfAnArray(
      @ForAll long seed, @ForAll Compression compression) {
    var samples = Sample.some(new SplittableRandom(seed), 1_000, 1);
    var builder = Samples.append(new BatchBuilder(16), samples);
    int plainBytes = builder.sizeBytes();
    var built = builder.build(ORIGIN, compression);
    built.assign(1_000, 9);
    byte[] padded = new byte[built.sizeBytes() + 10];
    System.arraycopy(built.array(), built.start(), padded, 3, built.sizeBytes());

    var batch = Batch.checked(padded, 3, built.sizeBytes());

    assertThat(Samples.read(batch)).isEqualTo(samples);
    assertThat(batch.sizeBytes()).isLessThanOrEqualTo(plainBytes);
    assertThat(batch.recordCount()).isEqualTo(samples.size());
    assertThat(batch.nextOffset()).isEqualTo(1_000L + samples.size());
    assertThat(batch.lastSequence()).isEqualTo(39 + samples.size());
    assertThat(batch.leaderEpoch()).isEqualTo(9);
    assertThat(batch.maxTimestampMs())
        .isEqualTo(samples.stream().mapToLong(Sample::timestampMs).max().orElseThrow());
  }

  @Property(tries = 60, seed = "2")
  void copiedRecordsKeepTheirOffsetsAndTimesUnderAnyHorizon(
      @ForAll long seed, @ForAll long horizonMs, @ForAll Compression compression) {
    var samples = Sample.some(new SplittableRandom(seed), 1L << 40, 100_000_000);

    var batch =
        Samples.copy(new BatchBuilder(0).deleteHorizon(horizonMs), samples)
            .build(Origin.NONE, compression);

    assertThat(Samples.read(batch)).isEqualTo(samples);
    assertThat(batch.deleteHorizonMs()).hasValue(horizonMs);
    assertThat(batch.lastOffset()).isEqualTo(samples.get(samples.size() - 1).offset());
    assertThat(batch.hasProducer()).isFalse();
  }

  @Property(tries = 50, seed = "3")
  void sizesAreKnownBeforeAppending(@ForAll long seed) {
    var builder = new BatchBuilder(0);
    for (var sample : Sample.some(new SplittableRandom(seed), 0, 1)) {
      long body =
          BatchBuilder.bodyBytes(
              Sample.bytes(sample.key()), Sample.bytes(sample.value()), Samples.rawHeaders(sample));
      int before = builder.sizeBytes();

      Samples.append(builder, List.of(sample));

      assertThat(builder.sizeBytes() - before - body)
          .isBetween(4L, (long) BatchBuilder.MAX_RECORD_OVERHEAD_BYTES);
    }
  }

  @Example
  void timestampsMaySpanTheWholeRangeOfALong() {
    var samples =
        List.of(
            new Sample(0, Long.MAX_VALUE, null, null, List.of()),
            new Sample(1, Long.MIN_VALUE, null, null, List.of()),
            new Sample(2, -1, null, null, List.of()));

    var batch = Samples.append(new BatchBuilder(0), samples).build(ORIGIN, Compression.NONE);

    assertThat(Samples.read(batch)).isEqualTo(samples);
  }

  @Example
  void aCopyForAnotherProducerLeavesTheOriginalAlone() {
    var samples = Sample.some(new SplittableRandom(4), 0, 1);
    var batch = Samples.append(new BatchBuilder(0), samples).build(ORIGIN, Compression.LZ4);
    byte[] before = Samples.stored(batch);

    var copy = Samples.checked(Samples.stored(batch.copyFrom(new Origin(8, (short) 0, 0))));

    assertThat(Samples.stored(batch)).isEqualTo(before);
    assertThat(copy.producerId()).isEqualTo(8);
    assertThat(copy.baseSequence()).isZero();
    assertThat(Samples.read(copy)).isEqualTo(samples);
  }

  @Example
  void sequencesWrapToZero() {
    assertThat(Origin.advance(Integer.MAX_VALUE - 1, 1)).isEqualTo(Integer.MAX_VALUE);
    assertThat(Origin.advance(Integer.MAX_VALUE - 1, 3)).isEqualTo(1);
  }

  @Example
  void theHorizonCannotFollowARecord() {
    var builder = Samples.append(new BatchBuilder(0), Sample.some(new SplittableRandom(5), 0, 1));

    assertThatIllegalStateException().isThrownBy(() -> builder.deleteHorizon(1));
  }

  @Example
  void theStoredFormIsThatOfTheGoldenFile() throws IOException {
    var samples =
        List.of(
            new Sample(300, 1_000, "61", "6f6e65", List.of(new Sample.Header("h", "ff"))),
            new Sample(302, 990, "62", null, List.of()),
            new Sample(400, 5_000, null, "", List.of(new Sample.Header("n", null))));
    var built =
        Samples.copy(new BatchBuilder(0).transactional().deleteHorizon(2_000), samples)
            .build(ORIGIN, Compression.NONE);
    built.assign(300, 5);

    byte[] golden;
    try (var in = BatchTest.class.getResourceAsStream("batch-v2.hex")) {
      golden =
          HexFormat.of().parseHex(new String(in.readAllBytes(), UTF_8).replaceAll("#.*|\\s", ""));
    }

    assertThat(Sample.hex(Samples.stored(built))).isEqualTo(Sample.hex(golden));
    assertThat(Samples.read(Samples.checked(golden))).isEqualTo(samples);
  }
}
