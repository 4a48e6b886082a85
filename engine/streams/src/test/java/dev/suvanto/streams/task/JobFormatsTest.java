package dev.suvanto.streams.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.streams.diagram.Diagram;
import dev.suvanto.streams.diagram.Graph;
import dev.suvanto.streams.progress.Checkpoint;
import dev.suvanto.streams.progress.Manifest;
import dev.suvanto.streams.progress.Progress;
import dev.suvanto.streams.state.Format;
import dev.suvanto.streams.state.StoreSpec;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JobFormatsTest {
  private static List<String> golden(String name) throws IOException {
    try (var file = requireNonNull(JobFormatsTest.class.getResourceAsStream(name))) {
      return new String(file.readAllBytes(), UTF_8).lines().toList();
    }
  }

  @Test
  void framesKeepTheirBytes() throws IOException {
    byte[] value = "ab".getBytes(UTF_8);

    var frames =
        Stream.of(
            Frames.record(258, 5, 5, value),
            Frames.record(258, 5, 5, null),
            Frames.record(258, 9, 5, value),
            Frames.mark(258, new Frames.Mark(7, 3, true)));

    assertThat(frames.map(HexFormat.of()::formatHex)).isEqualTo(golden("frames-v1.hex"));
  }

  @Test
  void progressKeepsItsForm() throws IOException {
    var manifest =
        new Manifest(
            1,
            7,
            new Diagram("t", "m"),
            new Graph(
                List.of(
                    new Graph.Step(
                        "n",
                        Graph.Kind.OPERATOR,
                        "count",
                        Optional.empty(),
                        "in",
                        List.of(new Graph.Input(0, 1)),
                        List.of("n"))),
                List.of(new Graph.Store("n", StoreSpec.Kind.KEY_VALUE, Format.UTF8, Format.INT64)),
                List.of("g")),
            Map.of("in", 2),
            Map.of(
                "in",
                new Manifest.Input("in", Optional.empty(), Map.of("in", List.of("store 'n'")))),
            Map.of("n", new Manifest.Stored("s", 2, "in", "p.n.changelog", List.of("topic 'in'"))),
            Map.of("id", List.of(1L, 2L)),
            Optional.of(Map.of("in", List.of(3L, 4L))),
            false);
    var lane = new Checkpoint.Lane("in", new UUID(1, 2), 1, 4, 5, 6, 8, 4, true);
    var counts = new Checkpoint.Counts(4, 3, 2, 1);
    var checkpoint =
        new Checkpoint(1, 7, "in", 1, 99, List.of(lane), Map.of("n", 8L), counts, 0.5, true);
    var stored = golden("progress-v1.jsonl").stream().map(line -> line.getBytes(UTF_8)).toList();

    assertThat(Progress.manifestOf(stored.get(0))).isEqualTo(manifest);
    assertThat(Progress.checkpointOf(stored.get(1))).isEqualTo(checkpoint);
    assertThat(Progress.bytesOf(manifest)).isEqualTo(stored.get(0));
    assertThat(Progress.bytesOf(checkpoint)).isEqualTo(stored.get(1));
  }

  @Test
  void aLaterVersionIsRefused() {
    assertThatThrownBy(() -> Progress.checkpointOf("{\"version\":2}".getBytes(UTF_8)))
        .hasMessageContaining("stored in version 2");
  }
}
