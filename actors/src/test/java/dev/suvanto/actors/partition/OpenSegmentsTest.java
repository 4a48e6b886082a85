package dev.suvanto.actors.partition;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OpenSegmentsTest {
  private final List<String> asked = new ArrayList<>();

  @Test
  void busyLogsKeepTheirPlacesAndTheIdlestIsAskedFirstAndOnce() {
    var segments = new OpenSegments(OptionalInt.of(2));
    var first = place(segments, "first");
    var second = place(segments, "second");
    var late = place(segments, "late");
    assertThat(List.of(first.use(0), second.use(1), first.use(2), late.use(3)))
        .containsExactly(true, true, true, false);
    assertThat(asked).isEmpty();

    IntStream.range(0, 3).forEach(i -> assertThat(late.use(60_000)).isFalse());
    assertThat(asked).containsExactly("second", "first");

    assertThat(second.leave()).isTrue();
    assertThat(second.leave()).isFalse();
    assertThat(late.use(60_001)).isTrue();
    assertThat(second.use(60_002)).isFalse();
  }

  @Test
  void withNoLimitGivenThereStillIsOne() {
    var segments = new OpenSegments(OptionalInt.empty());
    long admitted =
        IntStream.range(0, 20_000).takeWhile(i -> place(segments, "log").use(0)).count();
    assertThat(admitted).isBetween(129L, 16_384L);
  }

  private OpenSegments.Place place(OpenSegments segments, String name) {
    return segments.new Place(() -> asked.add(name));
  }
}
