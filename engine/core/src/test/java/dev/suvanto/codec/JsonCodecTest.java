package dev.suvanto.codec;

import static dev.suvanto.codec.Trips.assertRefused;
import static dev.suvanto.codec.Trips.decode;
import static dev.suvanto.codec.Trips.roundTrip;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class JsonCodecTest {
  record Sale(long id, BigDecimal price, Optional<String> note, ZonedDateTime at, Duration took) {}

  record Count(long n) {}

  private static <T> T parse(Class<T> type, String json) {
    return decode(Codec.json(type), json.getBytes(UTF_8));
  }

  @Test
  void timesOptionalsAndNumbersAreExact() {
    var at = ZonedDateTime.parse("2024-10-27T03:30:00.000000001+02:00[Europe/Helsinki]");
    var sale =
        new Sale(
            Long.MAX_VALUE,
            new BigDecimal("0.100000000000000000010"),
            Optional.empty(),
            at,
            Duration.ofMillis(1500));
    assertThat(roundTrip(Codec.json(Sale.class), sale)).isEqualTo(sale);
    assertThat(new String(Codec.json(Sale.class).encode(sale), UTF_8))
        .contains("\"2024-10-27T03:30", "\"PT1.5S\"");
  }

  @Test
  void untypedNumbersKeepEveryDigit() {
    String json = "{\"a\":123456789012345678901234567890,\"b\":1.10000000000000000000010}";
    assertThat(Codec.json(JsonNode.class).encode(parse(JsonNode.class, json)))
        .asString(UTF_8)
        .isEqualTo(json);
    assertThat(Codec.json(Object.class).encode(parse(Object.class, json)))
        .asString(UTF_8)
        .isEqualTo(json);
  }

  @Test
  void genericTypesRead() {
    var value = Map.of("a", List.of(new Count(1)));
    assertThat(roundTrip(Codec.json(new TypeReference<Map<String, List<Count>>>() {}), value))
        .isEqualTo(value);
  }

  @Test
  void fieldsMayBeUnknownOrMissing() {
    assertThat(parse(Count.class, "{\"n\":1,\"other\":[2]}")).isEqualTo(new Count(1));
    assertThat(parse(Count.class, "{}")).isEqualTo(new Count(0));
  }

  @Test
  void whatWouldReadWronglyIsRefused() {
    for (String json :
        List.of(
            "{\"n\":1} x",
            "{\"n\":1}{}",
            "{\"n\":1.5}",
            "{\"n\":99999999999999999999}",
            "null",
            "",
            "{")) {
      assertRefused(() -> parse(Count.class, json), "Count");
    }
  }

  @Test
  void limitsHoldBothWays() {
    int depth = JsonCodec.MAX_DEPTH;
    Object deepest = parse(Object.class, "[".repeat(depth) + "]".repeat(depth));
    assertThat(roundTrip(Codec.json(Object.class), deepest)).isEqualTo(deepest);
    assertRefused(() -> Codec.json(Object.class).encode(List.of(deepest)), "depth");
    assertRefused(() -> parse(Object.class, "[".repeat(100_000)), "depth");
    var longest = BigInteger.TEN.pow(JsonCodec.MAX_NUMBER_DIGITS - 1);
    assertThat(roundTrip(Codec.json(BigInteger.class), longest)).isEqualTo(longest);
    assertRefused(
        () -> Codec.json(BigInteger.class).encode(longest.multiply(BigInteger.TEN)), "1000");
    assertRefused(() -> parse(BigInteger.class, longest + "0"), "1000");
  }
}
