package dev.suvanto.sql.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** What a capture stores, and the names that it finds it by, must not drift. */
class CheckpointTest {
  private static final Checkpoint FIRST =
      Checkpoint.first(new Checkpoint.Origin("73/shop", "\"public\".\"orders\"", new UUID(1, 2)));

  @Test
  void aCheckpointMatchesItsGoldenFile() throws IOException {
    var id = new SourceTable.Column(1, "id", 23, -1, false);
    var key = new SourceTable.Key(16388, List.of("id"));
    var table =
        new SourceTable(FIRST.origin().table(), 16384, 16385, 730, "16390/731", List.of(id), key);
    assertStoredAs(FIRST.at(24_000_000, 3).inStepWith(table), "checkpoint-1.json");
  }

  @Test
  void soDoesOneInTheMiddleOfAFirstCopy() throws IOException {
    assertStoredAs(FIRST.at(24_000_000, 0), "checkpoint-1-uncopied.json");
  }

  @Test
  void namesStayTheSame() {
    assertThat(Slot.nameFor(new UUID(1, 2), "Shop.EU.orders-of-the-last-ten-years"))
        .isEqualTo("suvanto_shop_eu_orders_of_the_last_ten_91a4fea17455361f");
    assertThat(CapturePlan.nameFor("orders")).isEqualTo("capture-orders");
    assertThat(Destination.checkpointsOf("orders").name()).isEqualTo("capture.orders.checkpoint");
    assertThat(Destination.CHECKPOINT).isEqualTo("checkpoint");
  }

  private void assertStoredAs(Checkpoint checkpoint, String name) throws IOException {
    var codec = Destination.checkpointsOf("orders").values();
    try (var file = Objects.requireNonNull(getClass().getResourceAsStream(name))) {
      byte[] golden = file.readAllBytes();
      assertThat(new String(codec.encode(checkpoint), UTF_8))
          .isEqualTo(new String(golden, UTF_8).strip());
      assertThat(codec.decode(golden, 0, golden.length)).isEqualTo(checkpoint);
    }
  }
}
