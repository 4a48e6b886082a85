package dev.suvanto.testkit;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.Durability;
import dev.suvanto.Outgoing;
import dev.suvanto.Start;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.testkit.SimulatedFaults.ColdDisk;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When segments go cold, and what users see of a cold directory's troubles. */
class ColdStorageTest {
  private static final Config SETTINGS =
      ConfigFactory.parseString(
          "suvanto.cold { directory = simulated, after = 1h, check-interval = 10m }");
  private static final Duration PAST_THE_AGE = ofMinutes(61);

  private final SimulatedEngine test = SimulatedEngine.start(1, SETTINGS);
  private final ColdTopic notes = new ColdTopic(test, ColdTopic.named("notes"));

  private void cool(ColdTopic topic) {
    topic.send("a", "b", "c");
    test.advance(PAST_THE_AGE);
    assertThat(topic.log().coldBytes()).isPositive();
  }

  @Test
  void sealedSegmentsMoveAtTheirTopicsAgeByTheEnginesClock() {
    var soon = new ColdTopic(test, ColdTopic.named("soon").coldAfter(ofMinutes(1)));
    var never = new ColdTopic(test, ColdTopic.named("never").setting("cold.after.ms", "-1"));
    for (var topic : List.of(notes, soon, never)) {
      test.await(topic.topic().send(Outgoing.of("a", " ".repeat(101)).at(Instant.EPOCH)));
      topic.send("b");
    }

    test.advance(ofMinutes(59));
    assertThat(notes.log().coldBytes()).isZero();
    assertThat(soon.log().coldBytes()).isEqualTo(soon.log().sizeBytes() / 2);
    test.advance(ofMinutes(2));

    assertThat(notes.log().coldBytes()).isEqualTo(notes.log().sizeBytes() / 2);
    assertThat(never.log().coldBytes()).isZero();
    assertThat(notes.read()).containsExactly("a", "b");
    assertThat(notes.status().movedSegments()).isEqualTo(2);
    assertThat(notes.status().coldBytes()).isEqualTo(2 * notes.log().coldBytes());
  }

  @Test
  void aQuietTopicsLastSegmentFollowsOnceItWouldHaveRolled() {
    var quiet =
        new ColdTopic(
            test,
            ColdTopic.named("quiet")
                .durability(Durability.MEMORY)
                .setting("flush.ms", Long.toString(Long.MAX_VALUE))
                .setting("segment.ms", Long.toString(ofHours(3).toMillis())));
    quiet.send("a");

    test.advance(ofHours(2));
    assertThat(quiet.log().coldBytes()).isZero();
    test.advance(PAST_THE_AGE);

    assertThat(quiet.log().coldBytes()).isEqualTo(quiet.log().sizeBytes());
    test.faults().powerCut();
    test.faults().restart();
    quiet.send("b");
    assertThat(quiet.read()).containsExactly("a", "b");
  }

  @Test
  void aLogThatNobodyTouchesAfterARestartMovesToo() {
    notes.send("a", "b");
    test.faults().restart();

    test.advance(PAST_THE_AGE);

    assertThat(notes.status().movedSegments()).isEqualTo(2);
  }

  @Test
  void anAgeThatIsSetLaterApplies() {
    notes.send("a", "b");

    test.await(test.engine().admin().alterTopic("notes", Map.of("cold.after.ms", "0"), Set.of()));
    test.advance(ofSeconds(1));

    assertThat(notes.log().coldBytes()).isPositive();
    assertThatThrownBy(
            () -> test.await(test.engine().topic(notes.spec().coldAfter(ofDays(-1))).ready()))
        .hasMessageContainingAll("cold.after.ms", "-1 for never");
  }

  @Test
  void aFreshSnapshotStaysHotForTheAgeAndThenServesTablesFromColdStorage() {
    var rows = new ColdTopic(test, ColdTopic.named("rows").compacted());
    rows.send("a", "b", "a");
    test.advance(ofHours(3));
    rows.send("c");
    test.await(test.engine().admin().compact("rows"));

    test.advance(ofMinutes(59));
    assertThat(rows.log().coldBytes()).isZero();
    test.advance(ofMinutes(2));

    assertThat(rows.log().coldBytes()).isEqualTo(rows.log().sizeBytes());
    assertThat(test.await(test.engine().table(rows.spec()).ready()).size()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void withoutTheMountColdReadsFailByNameAndAllElseGoesOn(boolean restarted) {
    cool(notes);
    test.faults().coldDisk(ColdDisk.UNMOUNTED);
    if (restarted) {
      test.faults().restart();
    }

    notes.send("d");
    assertThat(notes.read(Start.offset(2))).containsExactly("c", "d");
    assertThatThrownBy(notes::read).hasMessageContainingAll("notes-0", "not mounted");
    assertThatThrownBy(() -> notes.read(Start.time(Instant.EPOCH)))
        .hasMessageContaining("not mounted");
    assertThat(notes.log().startOffset()).isZero();
    assertThat(notes.log().coldMissing()).isTrue();
    assertThat(notes.status().trouble().orElseThrow()).contains("not mounted");

    test.faults().coldDisk(ColdDisk.SOUND);
    assertThat(notes.read()).containsExactly("a", "b", "c", "d");
    test.awaitIdle();
    assertThat(notes.log().coldMissing()).isFalse();
    assertThat(notes.status().trouble()).isEmpty();
  }

  @Test
  void aGroupWaitsForTheMountAndATableLoadsOnceItIsBack() {
    var rows = new ColdTopic(test, ColdTopic.named("rows").compacted().keepHistory(ofDays(9)));
    cool(rows);
    test.faults().coldDisk(ColdDisk.UNMOUNTED);
    var keys = new ArrayList<String>();
    rows.topic().group("g").startAt(Start.oldest()).forEach(entry -> keys.add(entry.key()));
    assertThatThrownBy(() -> test.await(test.engine().table(rows.spec()).ready()))
        .hasMessageContaining("not mounted");

    test.advance(ofMinutes(5));
    assertThat(keys).isEmpty();
    var row = test.await(test.engine().admin().describeGroup("g")).partitions().get(0);
    assertThat(row.state()).isEqualTo(GroupDescription.State.UNREADABLE);
    assertThat(row.waitingOn()).contains("not mounted");
    assertThat(row.lag()).hasValue(3);
    test.faults().coldDisk(ColdDisk.SOUND);
    test.advance(ofSeconds(2));

    assertThat(keys).containsExactly("a", "b", "c");
    assertThat(test.await(test.engine().table(rows.spec()).ready()).size()).isEqualTo(3);
  }

  @Test
  void anIdleNodeNoticesThatTheMountHasGone() {
    test.faults().coldDisk(ColdDisk.UNMOUNTED);

    test.advance(ofMinutes(11));

    assertThat(notes.status().trouble()).isPresent();
  }

  @ParameterizedTest
  @EnumSource(names = {"UNMOUNTED", "FULL", "FAILING"})
  void movesThatFailStopNoWriteAndAreMadeLater(ColdDisk trouble) {
    test.faults().coldDisk(trouble);
    notes.send("a", "b");
    test.advance(PAST_THE_AGE);
    notes.send("c");

    assertThat(notes.log().coldBytes()).isZero();
    assertThat(notes.status().failures()).isPositive();
    assertThat(notes.status().trouble()).isPresent();
    test.faults().coldDisk(ColdDisk.SOUND);
    test.advance(ofMinutes(11));

    assertThat(notes.status().trouble()).isEmpty();
    assertThat(notes.status().movedSegments()).isEqualTo(2);
    test.faults().powerCut();
    test.faults().restart();
    assertThat(notes.read()).containsExactly("a", "b", "c");
  }

  @Test
  void aLeaderWithoutItsMountIsNotTakenForDamagedAndFillsANewReplicaLater() {
    try (var cluster = SimulatedCluster.start(3, 1, SETTINGS)) {
      var spec = ColdTopic.named("notes").coldAfter(ofSeconds(1));
      new ColdTopic(cluster.node(0), spec).send("a", "b", "c");
      cluster.advance(ofSeconds(5));
      var leader = cluster.leaderOf("notes", 0).orElseThrow();
      var other = cluster.nodes().stream().filter(node -> !node.equals(leader)).findFirst().get();
      var led = new ColdTopic(leader, spec);
      assertThat(new ColdTopic(other, spec).status().coldBytes()).isEqualTo(led.log().coldBytes());

      cluster.nodes().forEach(node -> node.faults().coldDisk(ColdDisk.UNMOUNTED));
      assertThatThrownBy(new ColdTopic(other, spec)::read).hasMessageContaining("not mounted");
      other.wipe();
      other.restart();
      led.send("d");
      cluster.advance(ofSeconds(30));
      assertThat(cluster.inSyncOf("notes", 0)).contains(leader).doesNotContain(other);

      cluster.heal();
      cluster.verifyReplicas();
      assertThat(new ColdTopic(other, spec).read()).containsExactly("a", "b", "c", "d");
    }
  }
}
