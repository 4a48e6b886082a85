package dev.suvanto.persistence.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Whatever the bytes, reading them gives records or a {@link CorruptBatchException}. */
class DamagedBatchTest {
  private static final List<Sample> SAMPLES =
      LongStream.range(0, 8)
          .mapToObj(
              i ->
                  new Sample(
                      i,
                      1_000 * i,
                      i == 3 ? null : "6b0" + i,
                      i == 5 ? null : "76".repeat(40),
                      i % 2 == 0 ? List.of(new Sample.Header("h", "01")) : List.of()))
          .toList();

  @Property
  void everyFlippedBitUnderTheChecksumIsCaught(@ForAll Compression compression) {
    byte[] whole = whole(compression);
    for (int bit = Layout.LENGTH * 8; bit < whole.length * 8; bit++) {
      if (bit / 8 < Layout.LEADER_EPOCH || bit / 8 >= Layout.MAGIC) {
        byte[] damaged = whole.clone();
        damaged[bit / 8] ^= (byte) (1 << (bit % 8));

        assertThatThrownBy(() -> Samples.checked(damaged))
            .isInstanceOf(CorruptBatchException.class);
      }
    }
  }

  @Example
  void aBatchCutAnywhereIsCaught() {
    byte[] whole = whole(Compression.NONE);
    for (int length = 0; length < whole.length; length++) {
      byte[] cut = Arrays.copyOf(whole, length);

      assertThatThrownBy(() -> Samples.checked(cut)).isInstanceOf(CorruptBatchException.class);
    }
  }

  @Property
  void nonsenseUnderARightChecksumFailsCleanlyOrKeepsItsOrder(@ForAll Compression compression) {
    var random = new SplittableRandom(1);
    byte[] whole = whole(compression);
    int refused = 0;
    for (int round = 0; round < 2_000; round++) {
      int cutBytes = random.nextInt(4) == 0 ? random.nextInt(whole.length - Layout.RECORDS) : 0;
      byte[] damaged = Arrays.copyOf(whole, whole.length - cutBytes);
      for (int left = random.nextInt(1, 4); left > 0; left--) {
        damaged[random.nextInt(Layout.ATTRIBUTES, damaged.length)] = (byte) random.nextInt();
      }

      var failure = catchThrowable(() -> readInOrder(resealed(damaged)));

      if (failure != null) {
        assertThat(failure).isInstanceOf(CorruptBatchException.class);
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(500);
  }

  @Example
  void aRecordCountThatHidesRecordsIsCaught() {
    for (int count : new int[] {-1, 0, 7, 9}) {
      byte[] damaged = whole(Compression.NONE);
      Layout.putInt(damaged, Layout.RECORD_COUNT, count);

      assertThatThrownBy(() -> Samples.read(resealed(damaged)))
          .isInstanceOf(CorruptBatchException.class);
    }
  }

  @Example
  void recordsThatUnpackPastTheLimitAreRefused() {
    var builder = new BatchBuilder(Compression.MAX_UNPACKED_BYTES + 100);
    builder.append(0, null, new byte[Compression.MAX_UNPACKED_BYTES], List.of());
    var batch = builder.build(Origin.NONE, Compression.ZSTD);

    assertThatThrownBy(batch::records)
        .isInstanceOf(CorruptBatchException.class)
        .hasMessageContaining("more than " + Compression.MAX_UNPACKED_BYTES);
  }

  @Example
  void aSnappyBlockThatClaimsTwoGigabytesGetsNoSuchArray() {
    byte[] whole = whole(Compression.SNAPPY);
    byte[] claim = Sample.bytes("f0ffffff07");
    int framingBytes = 20;
    for (int at : new int[] {Layout.RECORDS, Layout.RECORDS + framingBytes}) {
      byte[] damaged = whole.clone();
      System.arraycopy(claim, 0, damaged, at, claim.length);

      assertThatThrownBy(() -> resealed(damaged).records())
          .isInstanceOf(CorruptBatchException.class);
    }
  }

  private static void readInOrder(Batch batch) {
    long next = batch.baseOffset();
    for (var sample : Samples.read(batch)) {
      assertThat(sample.offset()).isBetween(next, batch.lastOffset());
      next = sample.offset() + 1;
    }
  }

  private static byte[] whole(Compression compression) {
    return Samples.stored(
        Samples.append(new BatchBuilder(0), SAMPLES).build(Origin.NONE, compression));
  }

  private static Batch resealed(byte[] bytes) {
    Layout.putInt(bytes, Layout.LENGTH, bytes.length - Layout.LEADER_EPOCH);
    Layout.putInt(bytes, Layout.CRC, Layout.checksum(bytes, 0, bytes.length));
    return Samples.checked(bytes);
  }
}
