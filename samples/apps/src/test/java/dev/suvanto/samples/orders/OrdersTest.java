package dev.suvanto.samples.orders;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.Suvanto;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OrdersTest {
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final PrintStream out = new PrintStream(printed, true, UTF_8);

  @TempDir Path directory;

  @Test
  void anUpdateOutOfOrderJoinsTheHistoryButLeavesTheStatus() {
    try (var engine = Suvanto.open(directory)) {
      OrderStatus.run(engine, out);
    }

    assertThat(printed.toString(UTF_8).lines())
        .containsExactly(
            "o-1 is SHIPPED",
            "o-2 is CANCELLED",
            "o-3 is PLACED",
            "The history of o-1:",
            "  2025-03-01T09:00:00Z PLACED",
            "  2025-03-01T09:05:00Z PAID",
            "  2025-03-02T14:00:00Z SHIPPED");
  }

  @Test
  void cartsOutliveARestart() {
    Carts.run(directory, out);

    assertThat(printed.toString(UTF_8).lines().filter(line -> line.contains(":")))
        .containsExactly(
            "ada: {milk=1, tea=2}",
            "ben: {rye bread=1}",
            "cy: {}",
            "ada: {tea=3}",
            "ben: {rye bread=1}",
            "cy: {}");
  }
}
