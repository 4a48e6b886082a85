package dev.suvanto.samples.flights;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlightsTest {
  private static final String AIRPORTS =
      "iata,name,state\nAAA,\"Aa, Inc.\",TX\nBBB,Bb,TX\nCCC,Cc,CA\nDDD,Dd,\n";

  @TempDir Path directory;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  private int run(String flights, String airports, String... options) throws IOException {
    var files =
        Stream.of(
            Files.writeString(directory.resolve("f.csv"), flights).toString(),
            Files.writeString(directory.resolve("a.csv"), airports).toString());
    return Flights.run(
        new PrintStream(out, true, UTF_8),
        new PrintStream(err, true, UTF_8),
        Stream.concat(files, Stream.of(options)).toArray(String[]::new));
  }

  @Test
  void countsFlightsInAnyOrderAndSaysWhichHaveNoState() throws IOException {
    String flights =
        """
        date,origin
        2001/03/01 00:00,AAA
        2001/01/01 23:59,BBB
        2001/01/02 00:00,AAA
        2001/01/01 00:00,AAA
        2001/01/01 10:00,CCC
        2001/01/01 10:00,DDD
        2001/01/01 10:00,ZZZ
        """;

    assertThat(run(flights, AIRPORTS)).isZero();
    assertThat(out.toString(UTF_8))
        .isEqualTo("CA,2001-01-01,1\nTX,2001-01-01,2\nTX,2001-01-02,1\nTX,2001-03-01,1\n");
    assertThat(err.toString(UTF_8)).contains("no state for their origin: 2, from DDD, ZZZ.");
  }

  @Test
  void readsFilesAsASpreadsheetSavesThem() throws IOException {
    String flights =
        "\uFEFFFlights;;\r\n;;\r\nOrigin;Delay;Date\r\naaa ;1,5;02/01/2001 10:00\r\nAAA;0;13/01/2001 10:00\r\n;;\r\n";

    assertThat(run(flights, "IATA\tState\r\nAAA\tTX\r\n")).isZero();
    assertThat(out.toString(UTF_8)).isEqualTo("TX,2001-01-02,1\nTX,2001-01-13,1\n");
  }

  @Test
  void aDateIsNeverGuessed() throws IOException {
    String flights = "date,origin\n02/01/2001 10:00,AAA\n";

    assertThat(run(flights, AIRPORTS)).isEqualTo(1);
    assertThat(err.toString(UTF_8)).contains("f.csv, line 2:", "--time-format");
    assertThat(run(flights, AIRPORTS, "--time-format", "mdy")).isZero();
    assertThat(out.toString(UTF_8)).isEqualTo("TX,2001-02-01,1\n");
  }

  @Test
  void badFilesAreNamedAndGiveNoCounts() throws IOException {
    String flights = "date,origin\n2001/01/01 10:00,AAA\n";

    assertThat(run(AIRPORTS, flights)).isEqualTo(1);
    assertThat(run(flights, AIRPORTS + "AAA,Again,NY\n")).isEqualTo(1);
    assertThat(out.size()).isZero();
    assertThat(err.toString(UTF_8))
        .contains(
            "a.csv, line 1: there is no field 'iata' for the airport.",
            "a.csv, line 6: the airport AAA is in NY here, but in TX further up.");
  }
}
