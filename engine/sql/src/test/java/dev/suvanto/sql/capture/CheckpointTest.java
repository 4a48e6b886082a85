package dev.suvanto.sql.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The stored form of a checkpoint must not drift. */
class CheckpointTest {
  @Test
  void matchesItsGoldenFile() throws IOException {
    var id = new SourceTable.Column(1, "id", 23, -1, false);
    var table = new SourceTable("t", 16384, 16385, 16390, List.of(id), List.of("id"));
    var origin = new Checkpoint.Origin("73/shop", "\"public\".\"orders\"", new UUID(1, 2));
    var checkpoint = Checkpoint.first(origin).at(24_000_000, 3).inStepWith(table);
    var codec = Destination.checkpointsOf("orders").values();

    try (var file = Objects.requireNonNull(getClass().getResourceAsStream("checkpoint-1.json"))) {
      byte[] golden = file.readAllBytes();
      assertThat(new String(codec.encode(checkpoint), UTF_8))
          .isEqualTo(new String(golden, UTF_8).strip());
      assertThat(codec.decode(golden, 0, golden.length)).isEqualTo(checkpoint);
    }
  }
}
