package dev.suvanto.engine.producer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.stage.SeededScheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FloodTest {
  private final SeededScheduler scheduler = new SeededScheduler(1, 0);
  private final Flood flood = new Flood(scheduler.newStage());
  private final List<Integer> turns = new ArrayList<>();

  @Test
  void aSteadyStreamIsNoFlood() {
    for (int ms = 0; ms < 100; ms++) {
      flood.note(400, 100);
      assertThat(flood.queue(() -> {})).isFalse();
      scheduler.advance(Duration.ofMillis(1));
    }
  }

  @Test
  void partitionsTakeTurnsWhileItLastsAndAllGoWhenItEnds() {
    flood.note(6, 100_000);
    IntStream.range(0, 1_000).forEach(i -> assertThat(flood.queue(() -> turns.add(i))).isTrue());
    scheduler.step();
    assertThat(turns).hasSize(16);

    scheduler.settle();
    assertThat(turns).isEqualTo(IntStream.range(0, 1_000).boxed().toList());
    assertThat(flood.queue(() -> {})).isFalse();
  }

  @Test
  void itsReadingOfTheClockDoesNotOutliveIt() {
    flood.note(1_000, 100);
    scheduler.advance(Duration.ofHours(1));
    assertThat(flood.nowMs()).isEqualTo(3_600_000);
  }
}
