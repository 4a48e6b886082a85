package dev.suvanto.persistence.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** One log copied into another by a trail, an image and an install. */
class CopyTest {
  private final MemoryStorage source = new MemoryStorage(new SplittableRandom(1));

  @Test
  void aTrailGetsEveryBatchThatIsCompactedOrDeletedAheadOfIt() throws IOException {
    var log = Logs.open(source.folder("log"));
    Logs.append(log, "secret", "b", "c");
    var trail = log.trailFrom(0);
    Logs.compact(log, 2, offset -> offset == 1);
    Logs.append(log, "d");
    log.deleteBefore(4);
    Logs.append(log, "e");
    assertThat(trail.heldBackBytes()).isPositive();

    var copied = new ArrayList<Batch>();
    while (trail.offset() < log.endOffset()) {
      var batch = trail.read(1).load().batches().get(0).batch();
      copied.add(batch);
      trail.pass(batch);
    }
    assertThat(Logs.records(copied).values()).containsExactly("secret", "b", "c", "d", "e");
    assertThat(trail.heldBackBytes()).isZero();
    assertThat(source.contains("secret".getBytes(UTF_8))).isFalse();
  }

  @Test
  void aCopyKnowsItsProducersAtEveryStepAndAgesLikeTheOriginal() throws IOException {
    var log = original();
    var copy = Logs.open(source.folder("copy"));
    var trail = install(log, copy);
    assertThat(copy.snapshot()).isEqualTo(log.snapshot());
    assertThat(copy.nextRetentionMs(1_000)).isEqualTo(log.nextRetentionMs(1_000));
    assertThat(copy.admit(sequenced(0))).isEqualTo(new Admission.Duplicate(0));
    assertThat(copy.admit(sequenced(3))).isEqualTo(new Admission.Next());

    for (var stamped : trail.read(1 << 20).load().batches()) {
      copy.append(stamped.batch(), stamped.appendMs());
    }
    assertThat(copy.admit(sequenced(4))).isEqualTo(new Admission.Duplicate(4));
    assertThat(Logs.records(copy)).isEqualTo(Logs.records(log));
  }

  @Test
  void aPowerCutAtAnyStepLeavesTheOldLogOrTheNew() throws IOException {
    var log = original();
    var outcomes = new HashSet<List<String>>();
    boolean finished = false;
    for (int steps = 0; !finished; steps++) {
      var storage = new MemoryStorage(new SplittableRandom(steps));
      var copy = Logs.open(storage.folder("copy"));
      Logs.append(copy, "old");
      Logs.flush(copy);
      storage.haltAfter(steps);
      try {
        install(log, copy).close();
        finished = true;
      } catch (IOException halted) {
        copy.abandon();
      }
      storage.powerCut();
      var found = Logs.values(Logs.open(storage.folder("copy")));
      assertThat(finished && found.contains("old")).isFalse();
      outcomes.add(found);
    }
    assertThat(outcomes).containsExactlyInAnyOrder(List.of("old"), List.of("v1", "v2"));
  }

  private Log original() throws IOException {
    var log = Logs.open(source.folder("log"));
    for (int sequence = 0; sequence < 5; sequence++) {
      Logs.append(log, sequenced(sequence), 100L * sequence);
    }
    Logs.compact(log, 3, offset -> offset > 0);
    return log;
  }

  private static Trail install(Log from, Log into) throws IOException {
    var trail = from.trailFromSnapshot();
    var install = into.beginInstall(from.image());
    while (trail.isInSnapshot()) {
      var stretch = trail.read(1).load();
      install.write(stretch);
      stretch.batches().forEach(stamped -> trail.pass(stamped.batch()));
    }
    install.finish();
    into.install(install);
    return trail;
  }

  private static Batch sequenced(int sequence) {
    return Logs.batch(new Origin(7, (short) 0, sequence), 0, "v" + sequence);
  }
}
