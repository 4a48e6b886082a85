package dev.suvanto.codec;

import static dev.suvanto.codec.Trips.assertRefused;
import static dev.suvanto.codec.Trips.decode;
import static dev.suvanto.codec.Trips.roundTrip;
import static dev.suvanto.codec.Trips.shapesOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.suvanto.TopicSpec;
import java.math.BigInteger;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.common.serialization.DoubleSerializer;
import org.apache.kafka.common.serialization.IntegerSerializer;
import org.apache.kafka.common.serialization.LongSerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.serialization.UUIDSerializer;
import org.junit.jupiter.api.Test;

class SimpleCodecsTest {
  @Property(seed = "1", tries = 200)
  void bytesMatchKafkas(
      @ForAll int small, @ForAll long large, @ForAll long bits, @ForAll String text) {
    double real = Double.longBitsToDouble(bits);
    var id = new UUID(large, bits);
    assertStoredAs(Codec.int32(), small, new IntegerSerializer().serialize("t", small));
    assertStoredAs(Codec.int64(), large, new LongSerializer().serialize("t", large));
    assertStoredAs(Codec.float64(), real, new DoubleSerializer().serialize("t", real));
    assertStoredAs(Codec.uuid(), id, new UUIDSerializer().serialize("t", id));
    assertStoredAs(Codec.utf8(), text, new StringSerializer().serialize("t", text));
  }

  private static <T> void assertStoredAs(Codec<T> codec, T value, byte[] expected) {
    assertThat(codec.encode(value)).isEqualTo(expected);
    assertThat(decode(codec, expected)).isEqualTo(value);
  }

  @Property(seed = "2", tries = 200)
  void numbersAreOrderedByValue(@ForAll long a, @ForAll long b) {
    assertOrdered(Codec.int64(), a, b);
    assertOrdered(Codec.int32(), (int) a, (int) b);
    assertOrdered(Codec.float64(), Double.longBitsToDouble(a), Double.longBitsToDouble(b));
    assertOrdered(
        Codec.int64().map(Duration::ofNanos, Duration::toNanos),
        Duration.ofNanos(a / 2),
        Duration.ofNanos(b / 2));
  }

  private static <T extends Comparable<T>> void assertOrdered(Codec<T> codec, T a, T b) {
    assertThat(Integer.signum(codec.compare(codec.encode(a), codec.encode(b))))
        .isEqualTo(Integer.signum(a.compareTo(b)));
  }

  @Test
  void textIsOrderedByUnsignedBytes() {
    assertOrdered(Codec.utf8(), "z", "ä");
  }

  @Test
  void textIsNeverChanged() {
    String text = "a?😀" + (char) 0xFFFD;
    assertThat(roundTrip(Codec.utf8(), text)).isEqualTo(text);
    assertRefused(() -> Codec.utf8().encode(text.substring(0, 3)), "surrogate", "index 2");
    assertRefused(
        () -> decode(Codec.utf8(), new byte[] {'a', (byte) 0xE4, 'b'}), "UTF-8", "byte 1");
  }

  @Test
  void anotherCodecsBytesAreRefused() {
    assertRefused(() -> decode(Codec.int32(), new byte[8]), "8 bytes", "int32");
    assertRefused(() -> decode(Codec.uuid(), new byte[16]), "UUID");
    assertRefused(() -> decode(Codec.uuid(), new byte[36]), "UUID");
    assertRefused(
        () -> decode(Codec.uuid(), "123456789-123-1234-1234-123456789012".getBytes(UTF_8)), "UUID");
  }

  @Test
  void functionsMakeACodec() {
    Codec<BigInteger> codec = Codec.of(BigInteger::toByteArray, BigInteger::new);
    assertThat(roundTrip(codec, BigInteger.TEN.pow(30))).isEqualTo(BigInteger.TEN.pow(30));
    assertRefused(() -> decode(codec, new byte[0]), "decoding", "NumberFormatException");
    assertRefused(() -> Codec.<String>of(text -> null, bytes -> "").encode("a"), "returned null");
  }

  record Before(String id) {}

  record After(String id, int count) {}

  @Test
  void aMappedCodecStillEvolves() {
    Codec<String> before = Codec.kryo(Before.class).map(Before::id, Before::new);
    Codec<String> after = Codec.kryo(After.class).map(After::id, id -> new After(id, 1));
    assertThat(decode(after.reading(shapesOf(before)), before.encode("a"))).isEqualTo("a");
    assertThat(after.canonical()).isFalse();
  }

  @Test
  void specsAreValues() {
    Supplier<List<Codec<?>>> all =
        () ->
            List.of(
                Codec.bytes(),
                Codec.utf8(),
                Codec.int32(),
                Codec.int64(),
                Codec.float64(),
                Codec.uuid(),
                Codec.json(Before.class),
                Codec.json(After.class),
                Codec.json(new TypeReference<List<Before>>() {}),
                Codec.kryo(Before.class),
                Codec.kryo(After.class),
                Codec.key(Before.class),
                Codec.key(After.class));
    assertThat(all.get()).isEqualTo(all.get()).hasSameHashCodeAs(all.get()).doesNotHaveDuplicates();
    assertThat(TopicSpec.of("t", Codec.utf8(), Codec.kryo(Before.class)))
        .isEqualTo(TopicSpec.of("t", Codec.utf8(), Codec.kryo(Before.class)));
    assertThat(Codec.kryo(Before.class)).hasToString("kryo(" + Before.class.getName() + ")");
  }

  /** Runs where only our own classes can be loaded. */
  public static final class PlainUser implements Supplier<String> {
    @Override
    public String get() {
      return Codec.utf8().decode(Codec.bytes().encode(Codec.utf8().encode("plain")), 0, 5);
    }
  }

  @Test
  void bytesAndTextNeedNeitherJacksonNorKryo() throws Exception {
    URL[] ours = {location(Codec.class), location(PlainUser.class)};
    try (var loader = new URLClassLoader(ours, ClassLoader.getPlatformClassLoader())) {
      var user =
          (Supplier<?>) loader.loadClass(PlainUser.class.getName()).getConstructor().newInstance();
      assertThat(user.get()).isEqualTo("plain");
    }
  }

  private static URL location(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }
}
