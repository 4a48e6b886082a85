package dev.suvanto;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.codec.Codec;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class RetentionTest {
  private static final TopicSpec<String, String> PLAIN =
      TopicSpec.of("t", Codec.utf8(), Codec.utf8()).partitions(1);

  private final SimulatedEngine simulation = new SimulatedEngine(1);

  @Test
  void aRecordDatedInTheFarFutureHoldsNothingBack() {
    var spec = PLAIN.retention(ofSeconds(1));
    var topic = simulation.topic(spec);
    var future = Instant.parse("2200-01-01T00:00:00Z");
    simulation.await(topic.send(Outgoing.of("a", "v".repeat(500_000)).at(future)));
    simulation.await(topic.send("b", "v".repeat(500_000)));
    long usedBytes = simulation.storage().usedBytes();

    simulation.advance(ofMillis(999));
    assertThat(Contents.of(simulation, spec)).hasSize(2);
    simulation.advance(ofMillis(1));

    assertThat(Contents.of(simulation, spec)).isEmpty();
    assertThat(simulation.storage().usedBytes()).isLessThan(usedBytes - 1_000_000);
  }

  @Test
  void aTrickleOfWritesDoesNotKeepOldRecordsAlive() {
    var spec = PLAIN.retention(ofMinutes(20));

    for (int minute = 0; minute < 100; minute++) {
      simulation.await(simulation.topic(spec).send("k", "v"));
      simulation.advance(ofMinutes(1));
    }

    assertThat(Contents.of(simulation, spec)).hasSizeBetween(19, 25);
  }

  @Test
  void aLimitOfSizeHoldsWithTheDefaultSegmentSize() {
    var spec = PLAIN.setting("retention.bytes", "4000000");

    for (int i = 0; i < 100; i++) {
      simulation.await(simulation.topic(spec).send("k", "v".repeat(100_000)));
    }
    simulation.advance(ofSeconds(1));

    assertThat(Contents.log(simulation, spec).sizeBytes()).isBetween(4_000_000L, 5_100_000L);
  }

  @Test
  void compactingAgainAndAgainDoesNotRenewARecordsAge() {
    var spec = PLAIN.setting("cleanup.policy", "compact,delete").retention(ofMinutes(32));

    for (int minute = 0; minute < 100; minute++) {
      simulation.await(simulation.topic(spec).send("once-" + minute, "v"));
      simulation.await(simulation.topic(spec).send("often", "v"));
      simulation.await(simulation.engine().admin().compact("t"));
      simulation.advance(ofMinutes(1));

      var once = Contents.of(simulation, spec).stream().filter(line -> line.contains("once"));
      assertThat(once).hasSizeBetween(Math.min(minute + 1, 31), 33);
    }
  }
}
