package dev.suvanto.actors.compactor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.catalog.TopicSettings;
import dev.suvanto.actors.compactor.Verdict.Due;
import dev.suvanto.actors.compactor.Verdict.Later;
import dev.suvanto.actors.compactor.Verdict.Nothing;
import dev.suvanto.persistence.log.SegmentInfo;
import dev.suvanto.persistence.log.SnapshotInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** The snapshot ends at offset 100, and each segment of the tail holds 100 more. */
class CompactionPolicyTest {
  private static final long FULL = 1 << 20;
  private static final long MAX_WAIT_MS = 3_600_000;

  private final Map<String, String> settings =
      new HashMap<>(Map.of("cleanup.policy", "compact", "segment.bytes", Long.toString(FULL)));
  private final List<SegmentInfo> tail = new ArrayList<>();
  private long snapshotBytes;
  private OptionalLong tombstoneExpiryMs = OptionalLong.empty();
  private long stableOffset = 100;

  @Test
  void aCleanLogNeedsNoTimer() {
    snapshotBytes = FULL;

    assertThat(at(0)).isEqualTo(new Nothing());
  }

  @Test
  void aTopicThatIsNotCompactedIsNeverDue() {
    settings.put("cleanup.policy", "delete");
    sealed(FULL, 0, 0);
    tombstoneExpiryMs = OptionalLong.of(0);

    assertThat(at(MAX_WAIT_MS)).isEqualTo(new Nothing());
  }

  @Test
  void fullSegmentsAreDueOncePastTheRatioAndTheGrowingOneIsLeft() {
    snapshotBytes = FULL;
    sealed(FULL, 0, 1);
    assertThat(at(5)).isEqualTo(new Nothing());

    sealed(FULL, 1, 2);
    growing(10, 2, 3);
    assertThat(at(5)).isEqualTo(new Due(300));
  }

  @Test
  void aLargeTailWaitsOnlyAMinuteForItsSegmentToFill() {
    settings.remove("segment.bytes");
    sealed(4 * FULL - 1, 7, 8);
    assertThat(at(60_007)).isEqualTo(new Later(7 + MAX_WAIT_MS));

    growing(1, 9, 9);
    assertThat(at(60_006)).isEqualTo(new Later(60_007));
    assertThat(at(60_007)).isEqualTo(new Due(300));
  }

  @Test
  void aRatioOfOneLeavesOnlyTheMaximumLag() {
    settings.put("min.cleanable.dirty.ratio", "1");
    sealed(FULL, 7, 8);
    assertThat(at(10 * MAX_WAIT_MS)).isEqualTo(new Nothing());

    settings.put("max.compaction.lag.ms", "500");
    assertThat(at(506)).isEqualTo(new Later(507));
    assertThat(at(507)).isEqualTo(new Due(200));
  }

  @Test
  void aSmallTailWaitsForItsTimeEvenIfARestartHasSealedIt() {
    sealed(10, 1_000, 2_000);
    growing(10, 3_000, 4_000);

    assertThat(at(5_000)).isEqualTo(new Later(1_000 + MAX_WAIT_MS));
    assertThat(at(1_000 + MAX_WAIT_MS)).isEqualTo(new Due(300));
  }

  @Test
  void aShortSegmentAgeShortensTheWait() {
    settings.put("segment.ms", "2000");
    growing(10, 1_000, 1_500);

    assertThat(at(1_500)).isEqualTo(new Later(3_000));
  }

  @Test
  void theMinimumLagPostponesAndLimitsTheWork() {
    settings.put("min.compaction.lag.ms", "1000");
    sealed(FULL, 0, 100);
    sealed(FULL, 100, 200);

    assertThat(at(1_099)).isEqualTo(new Later(1_100));
    assertThat(at(1_100)).isEqualTo(new Due(200));
    assertThat(at(1_200)).isEqualTo(new Due(300));
  }

  @Test
  void theMaximumLagReachesIntoASegmentOfBothAgesAndNoFurther() {
    settings.put("min.compaction.lag.ms", "1000");
    settings.put("max.compaction.lag.ms", "2000");
    sealed(10, 0, 1_500);
    growing(10, 1_600, 1_900);

    assertThat(at(2_000)).isEqualTo(new Due(200));
  }

  @Test
  void nothingPastTheStableOffsetIsDue() {
    settings.put("max.compaction.lag.ms", "10");
    sealed(FULL, 0, 0);
    sealed(FULL, 0, 0);

    stableOffset = 250;
    assertThat(at(0)).isEqualTo(new Due(200));
    assertThat(at(10)).isEqualTo(new Due(250));
    stableOffset = 100;
    assertThat(at(10)).isEqualTo(new Nothing());
  }

  @Test
  void expiredTombstonesMakeTheSnapshotAloneDue() {
    snapshotBytes = FULL;
    tombstoneExpiryMs = OptionalLong.of(700);
    growing(10, 0, 0);

    assertThat(at(699)).isEqualTo(new Later(700));
    assertThat(at(700)).isEqualTo(new Due(100));
  }

  @Test
  void endlessLagsDoNotOverflow() {
    settings.put("min.compaction.lag.ms", Long.toString(Long.MAX_VALUE - 1));
    sealed(FULL, 1_000, 2_000);

    assertThat(at(3_000)).isEqualTo(new Nothing());
  }

  private void sealed(long sizeBytes, long firstAppendMs, long lastAppendMs) {
    add(sizeBytes, firstAppendMs, lastAppendMs, true);
  }

  private void growing(long sizeBytes, long firstAppendMs, long lastAppendMs) {
    add(sizeBytes, firstAppendMs, lastAppendMs, false);
  }

  private void add(long sizeBytes, long firstAppendMs, long lastAppendMs, boolean sealed) {
    long base = 100 + 100L * tail.size();
    stableOffset = base + 100;
    tail.add(new SegmentInfo(base, stableOffset, sizeBytes, firstAppendMs, lastAppendMs, sealed));
  }

  private Verdict at(long nowMs) {
    return new CompactionPolicy(Duration.ofMillis(MAX_WAIT_MS))
        .decide(
            new SnapshotInfo(100, snapshotBytes, 0, tombstoneExpiryMs),
            tail,
            TopicSettings.of(settings),
            stableOffset,
            nowMs);
  }
}
