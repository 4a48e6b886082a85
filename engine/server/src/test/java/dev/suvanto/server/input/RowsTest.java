package dev.suvanto.server.input;

import static dev.suvanto.server.input.Inputs.layout;
import static dev.suvanto.server.input.Inputs.read;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowsTest {
  private static final Layout UNKNOWN = layout(null, null);

  @Test
  void jsonKeepsItsTextAndGivesKeysInAnyCase() {
    String text = "\uFEFF{\"id\":1.50,\"x\":{\"id\":2}}\r\n\r\n {\"ID\":\"é\",\"n\":1e400} ";

    assertThat(read(text, layout(null, "id")))
        .containsExactly("1.50 {\"id\":1.50,\"x\":{\"id\":2}}", "é {\"ID\":\"é\",\"n\":1e400}");
  }

  static Stream<Arguments> jsonFaults() {
    return Stream.of(
        arguments("{\"k\":1,}", "it is not JSON"),
        arguments("{\"k\":NaN}", "it is not JSON"),
        arguments("{\"k\":1", "ends too early"),
        arguments("{\"k\":1}{\"k\":2}", "more than one JSON value"),
        arguments("{\"j\":1}", "no field 'k' for --key. The fields are: 'j'"),
        arguments("{\"k\":null}", "'k' is empty"),
        arguments("{\"k\":[1]}", "holds an object or an array"),
        arguments("{\"k\":1,\"k\":2}", "matches two fields"),
        arguments("{\"k\":\"\\ud800\"}", "half of a"),
        arguments("7", "not a JSON object"),
        arguments("{\"k\":1,\"x\":" + "[".repeat(100_000), "nesting depth"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("jsonFaults")
  void badJsonIsNamedByLine(String line, String cause) {
    assertThatThrownBy(() -> read("{\"k\":0}\n\n" + line, layout(Format.JSONL, "k")))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith("line 3: ")
        .hasMessageContaining(cause)
        .hasMessageNotContaining("`");
  }

  @ParameterizedTest
  @ValueSource(strings = {"[{\"a\":1},{\"a\":2}]\n", "[\n{\"a\":1}\n]\n"})
  void aJsonArrayIsNotTakenForOneRecord(String text) {
    assertThatThrownBy(() -> read(text, UNKNOWN)).hasMessageContaining("one JSON array");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hello, world\n",
        " one\n\ntwo \n",
        "[INFO] a\n{b}\n",
        "10:00:01,120 started\n10:00:02,480 stopped\n",
      })
  void textThatIsNoTableIsReadAsLines(String text) {
    assertThat(read(text, UNKNOWN)).isEqualTo(text.lines().toList());
  }

  @Test
  void aTableIsRecognizedByContent() {
    assertThat(read("a;b\n1;2\n", UNKNOWN)).containsExactly("{\"a\":\"1\",\"b\":\"2\"}");
  }

  @ParameterizedTest
  @EnumSource
  void otherEncodingsAreRefusedByLine(Format format) {
    var in = new ByteArrayInputStream("\"a\"\n\"b\"\n\"é\"\n".getBytes(ISO_8859_1));

    assertThatThrownBy(() -> read(in, layout(format, null), new ArrayList<>()))
        .hasMessageStartingWith("line 3: it is not UTF-8");
  }

  @ParameterizedTest
  @EnumSource
  void anEndlessLineIsRefused(Format format) {
    var endless =
        new InputStream() {
          @Override
          public int read() {
            return 'x';
          }

          @Override
          public int read(byte[] into, int start, int length) {
            Arrays.fill(into, start, start + length, (byte) 'x');
            return length;
          }
        };

    assertThatThrownBy(() -> read(endless, layout(format, null), new ArrayList<>()))
        .hasMessageStartingWith("line 1: it is longer than the limit of 8 MiB");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a,b\n1,2\n", "{\"a\":1}\n", "plain 1\n"})
  void aRowIsGivenWithoutWaitingForTheNext(String text) {
    var silent =
        new ByteArrayInputStream(new byte[0]) {
          @Override
          public synchronized int read(byte[] into, int start, int length) {
            throw new AssertionError("Read too far");
          }
        };
    var in = new SequenceInputStream(new ByteArrayInputStream(text.getBytes(UTF_8)), silent);

    assertThat(Rows.open(in, UNKNOWN, note -> {}).next().value()).asString(UTF_8).contains("1");
  }

  @Test
  void linesSurviveArrivingAByteAtATime() {
    var trickle =
        new ByteArrayInputStream("é\r\n€\rb\n\r\nc".getBytes(UTF_8)) {
          @Override
          public synchronized int read(byte[] into, int start, int length) {
            return super.read(into, start, 1);
          }
        };

    assertThat(read(trickle, layout(Format.LINES, null), new ArrayList<>()))
        .containsExactly("é", "€", "b", "", "c");
  }
}
