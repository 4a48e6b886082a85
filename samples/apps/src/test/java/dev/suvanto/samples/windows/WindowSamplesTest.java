package dev.suvanto.samples.windows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Suvanto;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WindowSamplesTest {
  @TempDir Path directory;

  private Stream<String> printedBy(BiConsumer<Suvanto, PrintStream> sample) {
    var printed = new ByteArrayOutputStream();
    try (var engine = Suvanto.open(directory)) {
      sample.accept(engine, new PrintStream(printed, true, UTF_8));
    }
    return printed.toString(UTF_8).lines();
  }

  @Test
  void visits() {
    assertThat(printedBy(Visits::run))
        .containsExactly(
            "ada viewed 3 pages",
            "ben viewed 3 pages",
            "ada came at 2025-03-01T09:00:00Z for 35 minutes: / /coats /cart",
            "ben came at 2025-03-01T09:02:00Z for 0 minutes: /shoes",
            "ben came at 2025-03-01T11:00:00Z for 5 minutes: /shoes /pay");
  }

  @Test
  void sensors() {
    assertThat(printedBy(Sensors::run))
        .containsExactlyInAnyOrder(
            "2025-03-01T12:00:00Z sauna averaged 85.0",
            "2025-03-01T12:00:00Z lake averaged 4.0",
            "2025-03-01T12:01:00Z sauna averaged 95.0",
            "2025-03-01T12:01:00Z lake averaged 5.0",
            "Late readings: 1",
            "2025-03-01T12:00:55Z lake read 40.0");
  }
}
