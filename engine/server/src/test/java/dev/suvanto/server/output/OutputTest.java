package dev.suvanto.server.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class OutputTest {
  static Stream<Arguments> values() {
    return Stream.of(
        arguments("{\"n\":1.50,\"big\":1e999}", "{\"n\":1.50,\"big\":1e999}"),
        arguments("[\n1,\t2\r\n]\n", "[ 1, 2  ]"),
        arguments("-0.10", "-0.10"),
        arguments("00501", "\"00501\""),
        arguments("null", "\"null\""),
        arguments("", "\"\""),
        arguments("{} {}", "\"{} {}\""),
        arguments("[\"a\nb\"]", "\"[\\\"a\\nb\\\"]\""),
        arguments("[\"\u009b\u202e\u007fé\"]", "[\"\\u009b\\u202e\\u007fé\"]"),
        arguments("\033[31m", "\"\\u001B[31m\""),
        arguments("\0\1", "\"AAE=\",\"valueEncoding\":\"base64\""));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("values")
  void showsAValueSafely(String stored, String shown) {
    assertThat(row("k".getBytes(UTF_8), stored.getBytes(UTF_8)))
        .isEqualTo("{\"key\":\"k\",\"value\":" + shown + "}\n");
  }

  @Property(tries = 300, seed = "3")
  void anyBytesGiveOneLineOfJsonThatHoldsTheKey(@ForAll @Size(max = 4) byte[] bytes)
      throws IOException {
    String line = row(bytes, bytes);
    var json = new ObjectMapper().readTree(line);
    String key = json.get("key").textValue();

    assertThat(line.chars().filter(Character::isISOControl)).containsExactly((int) '\n');
    assertThat(json.has("keyEncoding") ? Base64.getDecoder().decode(key) : key.getBytes(UTF_8))
        .isEqualTo(bytes);
  }

  @Test
  void aServersLinesCannotSteerTheTerminalEither() {
    var printed = new ByteArrayOutputStream();
    var results = new Results(printed);

    results.lines("plain\n".getBytes(UTF_8));
    results.lines("é\033[2J\n\u009b\n".getBytes(UTF_8));
    results.lines("\u009b2J\u200f😀\n".getBytes(UTF_8));
    results.flush();

    assertThat(printed.toString(UTF_8))
        .isEqualTo("plain\né\\u001b[2J\n\\u009b\n\\u009b2J\\u200f😀\n");
  }

  @Test
  void norCanANameInTheLog() {
    var printed = new ByteArrayOutputStream();
    var log = new PrintableLog(printed);

    log.println("Group 'a\033[2J\nINFO forged' has lost");
    new IllegalStateException("\033]0;title\007").printStackTrace(log);

    assertThat(printed.toString(UTF_8))
        .startsWith("Group 'a\\u001b[2J\\u000aINFO forged' has lost\n")
        .contains("\\u001b]0;title\\u0007\n\tat ");
  }

  @Test
  void aBarIsDrawnNowAndThenAndMakesWayForAMessage() {
    var err = new ByteArrayOutputStream();
    var nanos = new AtomicLong();
    var messages = new Messages(err, true, nanos::get);

    nanos.set(1_000_000_000);
    messages.progress("Writing", 2000, 50, 100);
    messages.progress("Writing", 3000, 75, 100);
    messages.say("done");

    assertThat(err.toString(UTF_8))
        .isEqualTo("\rWriting [############------------] 50% 2,000 records\033[K\r\033[Kdone\n");
  }

  private static String row(byte[] key, byte[] value) {
    var out = new ByteArrayOutputStream();
    var results = new Results(out);
    new EntryLines(results).write(key, new ValueViewer().decode(value, 0, value.length));
    results.flush();
    return out.toString(UTF_8);
  }
}
