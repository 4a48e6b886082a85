package dev.suvanto.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.codec.Codec;
import dev.suvanto.codec.CodecException;
import dev.suvanto.streams.operator.Pair;
import dev.suvanto.streams.state.Format;
import dev.suvanto.streams.window.Windowed;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.kstream.WindowedSerdes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoredFormsTest {
  private static final Codec<Pair<String, Integer>> PAIRS = Pair.codec(Codec.utf8(), Codec.int32());

  @ParameterizedTest
  @CsvSource({
    "ab,7,010000000261620100000007",
    "ab,,01000000026162",
    "'',,0100000000",
    ",7,01ffffffff0100000007",
    ",,01ffffffff"
  })
  void pairsKeepTheirBytes(String first, Integer second, String golden) {
    var pair = new Pair<>(first, second);
    byte[] padded = HexFormat.of().parseHex("ee" + golden + "ee");

    assertThat(HexFormat.of().formatHex(PAIRS.encode(pair))).isEqualTo(golden);
    assertThat(PAIRS.decode(padded, 1, padded.length - 2)).isEqualTo(pair);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "0200000000", "0100000009", "01fffffffe"})
  void otherBytesAreNoPair(String hex) {
    byte[] bytes = HexFormat.of().parseHex(hex);

    assertThatThrownBy(() -> PAIRS.decode(bytes, 0, bytes.length))
        .isInstanceOf(CodecException.class);
  }

  @Test
  void aMappedCodecHasTheFormatOfWhatItStores() {
    Codec<Long> own =
        new Codec<>() {
          @Override
          public byte[] encode(Long value) {
            return Codec.int64().encode(Long.reverseBytes(value));
          }

          @Override
          public Long decode(byte[] data, int start, int length) {
            return Long.reverseBytes(Codec.int64().decode(data, start, length));
          }

          @Override
          public String toString() {
            return "int64, little-endian";
          }
        };

    assertThat(
            Stream.of(own, Codec.int64(), Codec.utf8(), Codec.json(String.class))
                .map(codec -> Format.of(mapped(mapped(codec)))))
        .containsExactly(Format.CUSTOM, Format.INT64, Format.UTF8, Format.JSON);
  }

  private static <T> Codec<T> mapped(Codec<T> codec) {
    return codec.map(value -> value, value -> value);
  }

  @Test
  void kafkaReadsAndWritesTheSameWindowedKeys() {
    var ours = new Windowed<>("ada", 10, 25);
    Codec<Windowed<String>> codec = Windowed.codec(Codec.utf8());
    try (var serde = new WindowedSerdes.SessionWindowedSerde<>(Serdes.String())) {
      var theirs = serde.deserializer().deserialize("t", codec.encode(ours));
      byte[] back = serde.serializer().serialize("t", theirs);

      assertThat(new Windowed<>(theirs.key(), theirs.window().start(), theirs.window().end()))
          .isEqualTo(ours);
      assertThat(codec.decode(back, 0, back.length)).isEqualTo(ours);
    }
  }
}
