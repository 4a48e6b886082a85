package dev.suvanto.testkit;

import static dev.suvanto.testkit.RealEngineTest.NOTES;
import static dev.suvanto.testkit.RealEngineTest.values;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.Durability;
import dev.suvanto.RefusedException;
import dev.suvanto.SuvantoException;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.Directories;
import dev.suvanto.testkit.workload.Consumer;
import dev.suvanto.testkit.workload.Incident;
import dev.suvanto.testkit.workload.Occurrence;
import dev.suvanto.testkit.workload.Workload;
import dev.suvanto.testkit.workload.Writer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SuvantoExtension.class)
class RealFaultsTest {
  private static final TopicSpec<String, String> HASTY =
      TopicSpec.of("hasty", Codec.utf8(), Codec.utf8()).durability(Durability.MEMORY);
  private static final String PADDING = "x".repeat(300);

  private RealEngine kit;
  private Faults faults;

  @BeforeEach
  void take(RealEngine given) {
    kit = given;
    faults = kit.faults();
  }

  private void send(TopicSpec<String, String> spec, String value) {
    kit.await(kit.engine().topic(spec).send("k", value));
  }

  @Test
  void aCrashKeepsEvenWhatWasNotForced() {
    send(HASTY, "a");
    var old = kit.engine().topic(HASTY);
    faults.crash();
    assertThat(kit.isRunning()).isFalse();
    assertThatThrownBy(() -> kit.await(old.send("k", "b"))).isInstanceOf(RefusedException.class);
    faults.heal();
    assertThat(values(kit, HASTY)).containsExactly("a");
  }

  @Test
  void aPowerCutLosesOrTearsOnlyWhatWasNotForced() {
    var durable = new ArrayList<String>();
    var survivors = new TreeSet<Integer>();
    for (int cut = 0; cut < 12; cut++) {
      send(HASTY, "flushed " + cut);
      kit.advance(ofSeconds(2));
      var sent = new ArrayList<>(values(kit, HASTY));
      int forced = sent.size();
      for (int i = 0; i < 8; i++) {
        sent.add(cut + "." + i + PADDING);
        send(HASTY, cut + "." + i + PADDING);
      }
      durable.add("durable " + cut);
      send(NOTES, "durable " + cut);
      faults.powerCut();
      faults.restart();
      var left = values(kit, HASTY);
      assertThat(left).hasSizeGreaterThanOrEqualTo(forced).isEqualTo(sent.subList(0, left.size()));
      assertThat(values(kit, NOTES)).isEqualTo(durable);
      survivors.add(left.size() - forced);
    }
    assertThat(survivors).contains(0).hasSizeGreaterThan(1);
  }

  @Test
  void aPowerCutSparesWhatACleanRestartForced() {
    send(HASTY, "a");
    faults.restart();
    faults.powerCut();
    faults.restart();
    assertThat(values(kit, HASTY)).containsExactly("a");
  }

  @Test
  void aFullDiskRefusesUntilItIsFreed() {
    send(NOTES, "a");
    faults.fillDisk();
    assertThatThrownBy(() -> send(NOTES, "b"))
        .isInstanceOfSatisfying(
            RefusedException.class,
            refusal -> assertThat(refusal.reason()).isEqualTo(RefusedException.Reason.DISK_FULL));
    faults.freeDisk();
    send(NOTES, "c");
    assertThat(values(kit, NOTES)).containsExactly("a", "c");
  }

  @Test
  void aFullDiskCanBeRestartedAndCleared() {
    send(HASTY, PADDING.repeat(100));
    send(NOTES, "a");
    faults.fillDisk();
    faults.crash();
    faults.restart();
    assertThatThrownBy(() -> send(NOTES, "b")).hasMessageContaining("full");
    kit.await(kit.engine().admin().deleteTopic(HASTY.name()));
    kit.awaitIdle();
    send(NOTES, "c");
    assertThat(values(kit, NOTES)).containsExactly("a", "c");
  }

  @Test
  void nothingIsAcknowledgedWhileForcesFailAndNothingIsLostAfter() {
    send(NOTES, "a");
    faults.failForces(Integer.MAX_VALUE);
    var stored = kit.engine().topic(NOTES).send("k", "b" + PADDING).toCompletableFuture();
    kit.advance(ofSeconds(5));
    assertThat(stored).isNotDone();
    faults.heal();
    kit.await(stored);
    faults.powerCut();
    faults.restart();
    assertThat(values(kit, NOTES)).containsExactly("a", "b" + PADDING);
  }

  @Test
  void aStartThatFailsLeavesTheEngineDownAndCanBeRepeated() {
    send(NOTES, "a");
    faults.crash();
    faults.failForces(Integer.MAX_VALUE);
    assertThatThrownBy(faults::restart).isInstanceOf(SuvantoException.class);
    assertThat(kit.isRunning()).isFalse();
    faults.heal();
    assertThat(values(kit, NOTES)).containsExactly("a");
  }

  @Test
  void damageIsNamedAndSparesOtherTopics() {
    send(NOTES, "a");
    send(NOTES, "b");
    send(HASTY, "c");
    faults.damage(NOTES.name(), 0);
    faults.restart();
    assertThatThrownBy(() -> values(kit, NOTES))
        .isInstanceOf(SuvantoException.class)
        .hasMessageContainingAll(kit.directory().toString(), "offset");
    assertThat(values(kit, HASTY)).containsExactly("c");
  }

  @Test
  void aWorkloadUnderEveryFaultSatisfiesTheChecker() {
    var workload = Workload.seeded(3).lasting(ofSeconds(8));
    for (var spec : List.of(NOTES.partitions(2).compacted(), HASTY.partitions(2))) {
      var member = Consumer.member(spec.name(), "of-" + spec.name());
      workload =
          workload
              .topic(spec)
              .with(Writer.to(spec.name()).deletes(0.1))
              .table(spec.name())
              .with(member)
              .with(member.joinsAt(ofSeconds(1)).leavesAt(ofSeconds(6)));
    }
    var result =
        workload
            .at(ofMillis(1500), Incident.crash(ofMillis(100)))
            .at(ofMillis(2500), Incident.powerCut(ofMillis(100)))
            .at(ofSeconds(3), Incident.compaction(NOTES.name()))
            .at(ofSeconds(4), Incident.fullDisk(ofMillis(500)))
            .at(ofSeconds(5), Incident.failedForces(3))
            .at(ofMillis(6500), Incident.powerCut(ofMillis(100)))
            .run(kit);
    assertThat(result.count(Occurrence.RESTART)).isEqualTo(3);
    assertThat(result.count(Occurrence.WRITE_ACKNOWLEDGED)).isGreaterThan(1000);
  }

  @Test
  void onlyStoredRecordsCanBeDamaged() {
    kit.await(kit.engine().topic(NOTES).ready());
    assertThatThrownBy(() -> faults.damage("notes", 0)).hasMessageContaining("no record");
    assertThatThrownBy(() -> faults.damage("none", 0)).hasMessageContaining("no record");
  }

  @Test
  void bytesThatMissedTheirForceAreLostWhateverIsForcedLater(@TempDir Path path)
      throws IOException {
    var disk = new FaultyDisk(path, 1);
    var config = kit.actors().system().settings().config();
    try (var storage = new FaultyStorage(Directories.open(path, config), disk);
        var file = storage.folder("folder").file("file")) {
      file.write(0, new byte[] {1});
      file.force();
      file.write(0, new byte[] {2});
      disk.failForces(1);
      assertThatThrownBy(file::force).hasMessageContaining("failed to force");
      file.write(512, new byte[] {3});
      file.force();
      assertThat(file.read(0, 1)).containsExactly(2);
    }
    disk.powerCut();
    assertThat(Files.readAllBytes(path.resolve("folder/file"))).startsWith(1).endsWith(3);
  }
}
