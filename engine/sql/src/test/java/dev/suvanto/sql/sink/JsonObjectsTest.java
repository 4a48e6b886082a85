package dev.suvanto.sql.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JsonObjectsTest {
  /** The parser takes its input in parts of 8,000 bytes. */
  @Test
  void aNestedValueIsWholeWhereverThePartsEnd() throws IOException {
    var pads = IntStream.range(7_950, 8_010).mapToObj("x"::repeat).toList();
    String form = " {\"pad\":\"%s\", \"a\" : [1,\"ä\"],\"o\":{\"b\":{}} }\n";
    var texts = pads.stream().map(pad -> form.formatted(pad).getBytes(UTF_8)).toList();

    try (var objects = new JsonObjects(texts)) {
      for (String pad : pads) {
        assertThat(objects.next())
            .extracting(Field::text)
            .containsExactly(pad, "[1,\"ä\"]", "{\"b\":{}}");
      }
    }
  }
}
