package dev.suvanto.persistence.cold;

import static dev.suvanto.persistence.cold.Tiers.LOG;
import static dev.suvanto.persistence.cold.Tiers.moveAll;
import static dev.suvanto.persistence.cold.Tiers.seal;
import static dev.suvanto.persistence.cold.Tiers.sweepAll;
import static dev.suvanto.persistence.log.Logs.open;
import static dev.suvanto.persistence.log.Logs.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.persistence.log.Log;
import dev.suvanto.persistence.log.LogVerifier;
import dev.suvanto.persistence.storage.MemoryColdStore;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The machine dies at every step, of both disks, of moves and of what deletes cold files. */
class MoveCrashTest {
  private static final String LARGE = "x".repeat(Move.STEP_BYTES + 1);
  private static final int SEEDS = 4;

  private MemoryStorage disk;
  private MemoryColdStore cold;
  private TieredStorage storage;

  enum Death {
    CRASH,
    POWER_CUT,
    POWER_CUT_LOSING_ALL,
    /** What a crash left unforced is lost after the next life has seen it. */
    CRASH_THEN_POWER_CUT
  }

  private interface Scene {
    void play(Log log) throws IOException;
  }

  @ParameterizedTest
  @EnumSource
  void aMoveLosesNothingAndIsMadeAgain(Death death) throws IOException {
    int steps =
        dieAtEveryStep(
            death,
            log -> seal(log, "a", LARGE, "c"),
            log -> moveAll(storage, log),
            log -> {
              assertThat(values(log)).containsExactly("a", LARGE, "c");
              sweepAll(storage);
              moveAll(storage, log);
              assertThat(disk.folder(LOG).list()).noneMatch(name -> name.matches("tail-\\d+"));
              assertThat(cold.list(LOG)).hasSize(3);
              assertThat(log.coldBytes()).isEqualTo(log.sizeBytes());
              assertThat(values(log)).containsExactly("a", LARGE, "c");
            });

    assertThat(steps).isGreaterThan(30);
  }

  @ParameterizedTest
  @EnumSource
  void retentionLeavesNoColdFileBehindAndTakesNoOther(Death death) throws IOException {
    dieAtEveryStep(
        death,
        log -> {
          seal(log, "a", "b", "c");
          moveAll(storage, log);
        },
        log -> {
          log.deleteBefore(2);
          sweepAll(storage);
        },
        log -> {
          sweepAll(storage);
          // A power cut may bring an original back.
          moveAll(storage, log);
          assertThat(values(log)).isIn(List.of("a", "b", "c"), List.of("c"));
          assertThat(cold.list(LOG)).hasSameSizeAs(values(log));
        });
  }

  @ParameterizedTest
  @EnumSource
  void aCopyWhoseSegmentIsDeletedAfterTheCrashIsSwept(Death death) throws IOException {
    dieAtEveryStep(
        death,
        log -> seal(log, "a"),
        log -> moveAll(storage, log),
        log -> {
          log.deleteBefore(1);
          sweepAll(storage);
          assertThat(cold.list(LOG)).isEmpty();
          assertThat(disk.folder(TieredStorage.FOLDER).list()).isEmpty();
        });
  }

  /** Returns how many steps the scene has. */
  private int dieAtEveryStep(Death death, Scene before, Scene scene, Scene after)
      throws IOException {
    for (int steps = 0; ; steps++) {
      boolean survived = false;
      for (int seed = 0; seed < (death == Death.POWER_CUT ? SEEDS : 1); seed++) {
        disk = new MemoryStorage(new SplittableRandom(31L * steps + seed));
        cold = new MemoryColdStore(disk);
        var log = start();
        before.play(log);
        var halted = new AtomicBoolean();
        disk.haltAfter(steps, () -> halted.set(true));
        try {
          scene.play(log);
        } catch (IOException e) {
          assertThat(halted).as("%s", e).isTrue();
        }
        survived = !halted.get();
        die(death);
        var recovered = start();
        assertThat(LogVerifier.verify(storage.folder(LOG)).damages()).isEmpty();
        after.play(recovered);
      }
      if (survived) {
        return steps;
      }
    }
  }

  private void die(Death death) throws IOException {
    switch (death) {
      case CRASH -> disk.crash();
      case POWER_CUT -> disk.powerCut();
      case POWER_CUT_LOSING_ALL -> disk.powerCutLosingAll();
      case CRASH_THEN_POWER_CUT -> {
        disk.crash();
        start();
        sweepAll(storage);
        disk.powerCutLosingAll();
      }
    }
  }

  private Log start() throws IOException {
    storage = new TieredStorage(disk, cold);
    return open(storage.folder(LOG));
  }
}
