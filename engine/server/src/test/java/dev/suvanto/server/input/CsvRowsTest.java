package dev.suvanto.server.input;

import static dev.suvanto.server.input.Inputs.layout;
import static dev.suvanto.server.input.Inputs.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvRowsTest {
  private static final Layout PLAIN = layout(Format.CSV, null);
  private static final String FIRST = "{\"zip\":\"00501\",\"town\":\"Holt, NY\",\"n\":\"1.50\"}";
  private static final String SECOND = "{\"zip\":\"99950\",\"town\":\"Åbo\",\"n\":\"\"}";
  private static final String CLEAN = "zip,town,n\n00501,\"Holt, NY\",1.50\n99950,Åbo,\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        CLEAN,
        "\uFEFF" + CLEAN,
        "\uFEFF\"zip\",\"town\",\"n\"\r\n\"00501\",\"Holt, NY\",\"1.50\"\r\n\"99950\",\"Åbo\",\"\"",
        "zip,town,n\r00501,\"Holt, NY\",1.50\r99950,Åbo,\r",
        "zip;town;n\n00501;Holt, NY;1.50\n99950;Åbo;",
        "zip\ttown\tn\n00501\tHolt, NY\t1.50\n99950\tÅbo\t\n",
        "zip|town|n\n00501|Holt, NY|1.50\n99950|Åbo|\n",
        "sep=:\r\nzip:town:n\r\n00501:Holt, NY:1.50\r\n99950:Åbo:\r\n",
        "\n\nzip,town,n\n  \n00501,\"Holt, NY\",1.50\n,,\n99950,Åbo,\n,,\n\n",
        "zip , town , n \n 00501, \"Holt, NY\" , 1.50\n99950,  Åbo  , \n",
        "zip,town,n,,\n00501,\"Holt, NY\",1.50,,\n99950,Åbo,,,\n",
        "zip,town,n\n00501,\"Holt, NY\",1.50,\n99950,Åbo,,\n",
        ",zip,town,n\n,00501,\"Holt, NY\",1.50\n,99950,Åbo,\n",
        "Towns\n" + CLEAN,
        "Towns,,\n,,\n" + CLEAN,
        "Towns, by code\n\n" + CLEAN,
        "\"Towns\" we like\n" + CLEAN,
        "# Made: today, at noon\n# Source: us\n" + CLEAN,
        "Towns, by code\nzip;town;n\n00501;Holt, NY;1.50\n99950;Åbo;\n",
      })
  void readsAFileHoweverItWasSaved(String text) {
    assertThat(read(text, PLAIN)).containsExactly(FIRST, SECOND);
    assertThat(read(text, layout(null, "ZIP")))
        .containsExactly("00501 " + FIRST, "99950 " + SECOND);
  }

  @Test
  void aNamedFieldFindsTheHeaderBelowGroupNamesAndSaysSo() {
    var notes = new ArrayList<String>();
    var in = new ByteArrayInputStream(("Place,,Count\n" + CLEAN).getBytes(UTF_8));

    assertThat(read(in, layout(Format.CSV, "zip"), notes)).first().isEqualTo("00501 " + FIRST);
    assertThat(notes).singleElement().asString().contains("line 2 as the header");
  }

  @Test
  void optionsOverruleTheContent() {
    assertThat(read("x,y\n2023;2024\n1,5;2\n", new Layout(null, null, null, ';', 2)))
        .containsExactly("{\"2023\":\"1,5\",\"2024\":\"2\"}");
  }

  @Test
  void readsOneColumnAndNoRows() {
    assertThat(read("name\nAda\nBo; Cy\n", PLAIN))
        .containsExactly("{\"name\":\"Ada\"}", "{\"name\":\"Bo; Cy\"}");
    assertThat(read("a,b\n", PLAIN)).isEmpty();
    assertThat(read("", PLAIN)).isEmpty();
  }

  @Test
  void theExactNameWinsOverAnotherCase() {
    assertThat(read("ID,id\n1,2\n", layout(Format.CSV, "id")))
        .containsExactly("2 {\"ID\":\"1\",\"id\":\"2\"}");
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        arguments("a,b,a\n1,2,3\n", null, "line 1: the header names two columns 'a'"),
        arguments("a,,c\n1,2,3\n", null, "line 2: column 2 holds '2', but has no name"),
        arguments("a,b\n1,2\n3\n", null, "line 3: the row has 1 cell, but the header on line 1"),
        arguments("a,b\nx,y,z\np,q,r\n", null, "line 2: the row has 3 cells"),
        arguments("a,b\n\n1,2,3\n4,5,6\n", null, "line 3: the row has 3 cells"),
        arguments("a,b,c\nx,y\np,q\n", null, "line 2: the row has 2 cells"),
        arguments("a;b;c\nx,y;z\np,q;r\n", null, "line 2: the row has 2 cells"),
        arguments("a,b\n\"1\n1\",2\n3,\"4\n5,6\n", null, "line 4: a quote opens"),
        arguments("a,b\n1,\"2", null, "line 2: a quote opens"),
        arguments("a,b\n1,\"2\n3,\"4\"\n", null, "line 2: a quoted cell in this row is not closed"),
        arguments("1,2\n3,4\n", null, "line 1: the first row holds only numbers"),
        arguments("a,b;c\n1,2;3\n", null, "line 1: the cells could be separated by"),
        arguments("a,b\n1,2\n,3\n", "a", "line 3: the field 'a' is empty"),
        arguments("Title\na,b\nx,y\nz,w\n", "x", "line 2: there is no field 'x' for --key"),
        arguments("Id,ID\n1,2\n", "id", "line 1: --key 'id' matches two fields"),
        arguments("a,b\n1,2\n" + ",".repeat(20_000), null, "line 3: the row has over 16384"));
  }

  @ParameterizedTest(name = "{2}")
  @MethodSource("faults")
  void namesTheLineAndTheCause(String text, String key, String message) {
    assertThatThrownBy(() -> read(text, layout(Format.CSV, key)))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith(message);
  }

  @Test
  void anOpenQuoteDoesNotSwallowMoreThanTheLimit() {
    String text = "a,b\n1,2\n3,\"4\n" + ("x".repeat(999) + "\n").repeat(9000);

    assertThatThrownBy(() -> read(text, PLAIN)).hasMessageContainingAll("line 3:", "8 MiB");
  }

  @Property(tries = 200, seed = "7")
  void aQuotedCellKeepsItsText(
      @ForAll @Size(2)
          List<@StringLength(max = 8) @Chars({'a', ' ', ',', ';', '"', '\n', '\\', 'é', 27}) String>
              cells)
      throws Exception {
    String row = cells.stream().map(c -> '"' + c.replace("\"", "\"\"") + '"').collect(joining(","));

    var json = new ObjectMapper().readTree(read("n,a,b\n1," + row, PLAIN).get(0));

    assertThat(List.of(json.get("a").asText(), json.get("b").asText())).isEqualTo(cells);
  }
}
