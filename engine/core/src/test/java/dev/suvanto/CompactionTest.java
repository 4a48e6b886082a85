package dev.suvanto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.suvanto.codec.Codec;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** What compaction keeps and removes, and when. */
class CompactionTest {
  private static final TopicSpec<String, String> PLAIN =
      TopicSpec.of("t", Codec.utf8(), Codec.utf8()).partitions(1);

  private final SimulatedEngine simulation = new SimulatedEngine(1, 10_000, "");
  private TopicSpec<String, String> spec = PLAIN.compacted();

  @Test
  void eachKeysLatestRecordStaysAtItsOffsetAcrossAPowerCut() {
    send("a", "1");
    send("b", "1");
    send("a", "2");
    send("c", "1");
    send("c", "2");

    compact();
    simulation.powerCut();
    send("a", "3");

    assertThat(contents()).containsExactly("1:b=1", "2:a=2", "4:c=2", "5:a=3");
  }

  @Test
  void aTombstonesTimeRunsFromItsFirstCleaningWhateverItsTimestamp() {
    spec = spec.setting("delete.retention.ms", "100");
    send("a", "1");
    simulation.await(
        simulation
            .topic(spec)
            .send(Outgoing.<String, String>of("a", null).at(Instant.ofEpochMilli(5))));
    compact();

    advanceTo(10_050);
    compact();
    assertThat(contents()).containsExactly("1:a=∅");

    advanceTo(10_200);
    compact();
    assertThat(contents()).isEmpty();
  }

  @Test
  void aTombstoneIsPurgedOnTimeWithNoFurtherWriteEvenAfterARestart() {
    send("a", null);
    send("b", "1");
    compact();
    simulation.restart();

    simulation.advance(ofHours(23));
    assertThat(contents()).containsExactly("0:a=∅", "1:b=1");
    simulation.advance(ofMinutes(61));
    assertThat(contents()).containsExactly("1:b=1");
  }

  @Test
  void aDeletedSecretIsInNoFileAfterTheMaximumLag() throws IOException {
    spec = spec.setting("max.compaction.lag.ms", "1000").setting("min.cleanable.dirty.ratio", "1");
    send("a", "secret");
    send("a", null);

    advanceTo(10_999);
    assertThat(onDisk("secret")).isTrue();
    advanceTo(11_000);
    assertThat(onDisk("secret")).isFalse();
  }

  @Test
  void aSecretGoesFromASegmentThatAlsoHoldsRecordsTooYoungToCompact() throws IOException {
    spec = spec.keepHistory(ofMillis(800)).setting("max.compaction.lag.ms", "1000");
    send("a", "secret");
    send("a", null);
    advanceTo(10_900);
    send("b", "1");
    send("b", "2");

    advanceTo(11_000);

    assertThat(onDisk("secret")).isFalse();
    assertThat(contents()).containsExactly("1:a=∅", "2:b=1", "3:b=2");
  }

  @Test
  void theMinimumLagCountsFromEachAppendAndKeepsHistoryAnswerable() {
    spec = spec.keepHistory(ofHours(1));
    send("a", "1");
    simulation.advance(ofMinutes(1));
    var second = now();
    send("a", "2");
    simulation.advance(ofMinutes(1));
    send("a", "3");
    send("a", "4");

    compact();
    assertThat(contents()).hasSize(4);
    simulation.advance(ofMinutes(59));
    compact();

    assertThat(contents()).containsExactly("1:a=2", "2:a=3", "3:a=4");
    var table = simulation.await(simulation.engine().table(spec).ready());
    assertThat(simulation.await(table.getAsOf("a", second))).hasValue("2");
    assertThatExceptionOfType(HistoryGoneException.class)
        .isThrownBy(() -> simulation.await(table.getAsOf("a", second.minusMillis(1))))
        .satisfies(gone -> assertThat(gone.earliest()).isEqualTo(second));
  }

  @Test
  void aSmallTopicIsCompactedAfterAnHourAndThenLeftInPeace() {
    send("a", "1");
    send("a", "2");

    simulation.advance(ofMinutes(59));
    assertThat(contents()).hasSize(2);
    simulation.advance(ofMinutes(2));
    assertThat(contents()).containsExactly("1:a=2");

    simulation.advance(ofMinutes(1));
    long steps = simulation.storage().steps();
    simulation.advance(ofDays(30));
    assertThat(simulation.storage().steps()).isEqualTo(steps);
  }

  @Test
  void aBusyTopicStaysNearTheSizeOfItsKeys() {
    spec = spec.setting("segment.bytes", "4096");
    for (int i = 0; i < 500; i++) {
      send("key-" + i % 10, "v".repeat(100) + i);
      simulation.advance(ofMillis(20));
    }

    assertThat(Contents.log(simulation, spec).sizeBytes()).isLessThan(3 * 4096);
    assertThat(contents()).contains("490:key-0=" + "v".repeat(100) + 490);
  }

  @Test
  void aNullKeyIsRefusedAndNothingIsAppended() {
    assertThatExceptionOfType(RefusedException.class)
        .isThrownBy(() -> send(null, "1"))
        .withMessageContaining("key")
        .satisfies(it -> assertThat(it.reason()).isEqualTo(RefusedException.Reason.INVALID));

    assertThat(simulation.scheduler().clock().nowMs()).as("no retry waited").isEqualTo(10_000);
    assertThat(Contents.log(simulation, spec).endOffset()).isZero();
  }

  @Test
  void aTopicSwitchedToCompactedKeepsItsOldRecordsThatHaveNoKey() {
    spec = PLAIN;
    send("a", "1");
    send(null, "x");
    send(null, null);
    send("a", "2");
    assertThatExceptionOfType(RefusedException.class)
        .isThrownBy(this::compact)
        .withMessageContaining("cleanup.policy");

    var admin = simulation.engine().admin();
    simulation.await(admin.alterTopic("t", Map.of("cleanup.policy", "compact"), Set.of()));
    simulation.advance(ofDays(3));

    assertThat(contents()).containsExactly("1:∅=x", "2:∅=∅", "3:a=2");
  }

  @Test
  void anEmptyTopicCanBeCompacted() {
    simulation.await(simulation.topic(spec).ready());

    compact();

    assertThat(Contents.log(simulation, spec).sizeBytes()).isZero();
  }

  private void send(@Nullable String key, @Nullable String value) {
    simulation.await(simulation.topic(spec).send(key, value));
  }

  private void compact() {
    simulation.await(simulation.engine().admin().compact(spec.name()));
  }

  private List<String> contents() {
    return Contents.of(simulation, spec);
  }

  private Instant now() {
    return Instant.ofEpochMilli(simulation.scheduler().clock().nowMs());
  }

  private void advanceTo(long timeMs) {
    simulation.advance(ofMillis(timeMs - now().toEpochMilli()));
  }

  private boolean onDisk(String text) throws IOException {
    return simulation.storage().contains(text.getBytes(UTF_8));
  }
}
