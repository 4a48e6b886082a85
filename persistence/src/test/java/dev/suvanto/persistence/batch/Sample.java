package dev.suvanto.persistence.batch;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The model of a record. Bytes are held as hex, so that records compare by value. */
record Sample(
    long offset,
    long timestampMs,
    @Nullable String key,
    @Nullable String value,
    List<Header> headers) {
  record Header(String name, @Nullable String value) {}

  /** Lengths on both sides of each step in the size of a varint, and past a compression block. */
  private static final int[] LENGTHS = {0, 1, 8, 63, 64, 100, 8191, 8192, 70_000};

  private static final String[] NAMES = {"", "trace-id", "päivä", "🙂"};

  /** Between 1 and 20 records at rising offsets, each at most {@code maxStep} after the last. */
  static List<Sample> some(RandomGenerator random, long firstOffset, int maxStep) {
    var samples = new ArrayList<Sample>();
    long offset = firstOffset;
    for (int left = random.nextInt(1, 21); left > 0; left--) {
      var headers = new ArrayList<Header>();
      while (random.nextInt(3) == 0) {
        headers.add(new Header(NAMES[random.nextInt(NAMES.length)], field(random)));
      }
      long timestampMs = random.nextLong(1L << random.nextInt(1, 63));
      samples.add(new Sample(offset, timestampMs, field(random), field(random), headers));
      offset += 1 + random.nextInt(maxStep);
    }
    return samples;
  }

  private static @Nullable String field(RandomGenerator random) {
    if (random.nextInt(5) == 0) {
      return null;
    }
    byte[] bytes = new byte[LENGTHS[random.nextInt(1 + random.nextInt(LENGTHS.length))]];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) random.nextInt(-2, 2);
    }
    return hex(bytes);
  }

  static @Nullable String hex(byte @Nullable [] bytes) {
    return bytes == null ? null : HexFormat.of().formatHex(bytes);
  }

  static byte @Nullable [] bytes(@Nullable String hex) {
    return hex == null ? null : HexFormat.of().parseHex(hex);
  }
}
