package dev.suvanto.codec;

import static dev.suvanto.codec.Trips.assertRefused;
import static dev.suvanto.codec.Trips.decode;
import static dev.suvanto.codec.Trips.evolve;
import static dev.suvanto.codec.Trips.shapesOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.DayOfWeek;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class KryoFormatTest {
  private static final Codec<Everything> CODEC = Codec.kryo(Everything.class);

  @Test
  void theFormatIsFixed() throws IOException {
    byte[] golden = Golden.bytes("kryo-v1.hex");
    assertThat(CODEC.shapes().get(0).description()).isEqualTo(Golden.text("kryo-v1.shape"));
    assertThat(CODEC.encode(Everything.sample())).isEqualTo(golden);
    assertThat(decode(CODEC, golden))
        .usingRecursiveComparison()
        .withComparatorForType(Double::compare, Double.class)
        .isEqualTo(Everything.sample());
  }

  @Test
  void aValueIsShownWithoutItsClass() throws IOException {
    var shape = new Shape(CODEC.shapes().get(0).hash(), Golden.text("kryo-v1.shape"));
    var view = new KryoJson(hash -> Optional.of(shape));
    assertThat(view.toJson(Golden.bytes("kryo-v1.hex")))
        .isEqualTo(Golden.text("kryo-v1.json").strip());
  }

  @Test
  void onlyKnownShapesAreRecognized() {
    var view = new KryoJson(shapesOf(CODEC));
    byte[] other = Codec.kryo(String.class).encode("text");
    assertThat(view.recognizes(CODEC.encode(Everything.sample()))).isTrue();
    assertThat(view.recognizes(other)).isFalse();
    assertThat(view.recognizes(new byte[0])).isFalse();
    assertThat(view.recognizes("{\"plain\":\"json\"}".getBytes(UTF_8))).isFalse();
    assertRefused(() -> view.toJson(other), "catalog does not hold");
  }

  @Test
  void everyFormCanBeSkipped() {
    record Rest(Collection<DayOfWeek> days) {}
    assertThat(evolve(Everything.sample(), Rest.class).days()).containsExactly(DayOfWeek.MONDAY);
  }

  @Test
  void aShapeThatArrivesLaterIsFound() {
    var catalog = new HashMap<Long, Shape>();
    Codec<Long> reader =
        Codec.kryo(Long.class).reading(hash -> Optional.ofNullable(catalog.get(hash)));
    Codec<Integer> writer = Codec.kryo(Integer.class);
    Shape shape = writer.shapes().get(0);
    assertRefused(() -> decode(reader, writer.encode(7)), "%016x".formatted(shape.hash()));
    catalog.put(shape.hash(), new Shape(shape.hash(), shape.description().replace("int", "long")));
    assertRefused(() -> decode(reader, writer.encode(7)), "damaged");
    catalog.put(shape.hash(), shape);
    assertThat(decode(reader, writer.encode(7))).isEqualTo(7L);
  }

  @Test
  void foreignNewerCutAndPaddedBytesAreRefused() {
    byte[] whole = CODEC.encode(Everything.sample());
    for (int length = 0; length < whole.length; length++) {
      byte[] cut = Arrays.copyOf(whole, length);
      assertRefused(() -> decode(CODEC, cut), length < 10 ? "not a Kryo value" : "damaged");
    }
    assertRefused(() -> decode(CODEC, Arrays.copyOf(whole, whole.length + 2)), "2 bytes follow");
    whole[1] = 2;
    assertRefused(() -> decode(CODEC, whole), "format 2", "Upgrade");
  }

  @Test
  void aHugeLengthAtAnyByteAllocatesLittle() {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    var view = new KryoJson(shapesOf(CODEC));
    byte[] whole = CODEC.encode(Everything.sample());
    assertThat(view.toJson(whole)).startsWith("{");
    int refused = 0;
    for (byte[] length : List.of(new byte[] {-4, -1, -1, -1, 3}, new byte[] {-1, -1, -1, -1, -1})) {
      for (int at = 10; at + length.length <= whole.length; at++) {
        byte[] damaged = whole.clone();
        System.arraycopy(length, 0, damaged, at, length.length);
        long before = threads.getCurrentThreadAllocatedBytes();
        refused += refusals(() -> decode(CODEC, damaged)) + refusals(() -> view.toJson(damaged));
        assertThat(threads.getCurrentThreadAllocatedBytes() - before)
            .as("at byte %d", at)
            .isLessThan(8 << 20);
      }
    }
    assertThat(refused).isGreaterThan(whole.length);
  }

  /** Any other exception fails the test. Damage that still parses is for the batch's checksum. */
  private static int refusals(Runnable read) {
    try {
      read.run();
      return 0;
    } catch (CodecException e) {
      return 1;
    }
  }

  record Chain(Chain next) {}

  @Test
  void endlesslyNestedBytesAreRefused() {
    Codec<Chain> codec = Codec.kryo(Chain.class);
    byte[] bytes = Arrays.copyOf(codec.encode(new Chain(null)), 100_000);
    Arrays.fill(bytes, 10, bytes.length, (byte) 1);
    assertRefused(() -> decode(codec, bytes), "256 levels");
    assertRefused(() -> new KryoJson(shapesOf(codec)).toJson(bytes), "256 levels");
  }
}
