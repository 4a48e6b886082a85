package dev.suvanto.persistence.log;

import static dev.suvanto.persistence.log.Logs.open;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.persistence.storage.MemoryStorage;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class LogPropertyTest {
  private static final int OPERATIONS = 45;

  @Property(tries = 100, seed = "11", shrinking = ShrinkingMode.OFF)
  void agreesWithItsModel(@ForAll long seed) throws IOException {
    var model = new LogModel(seed, seed);
    for (int round = 0; round < 20; round++) {
      model.run(10);
      model.check();
    }
    model.finish();
  }

  @Property(tries = 25, seed = "12", shrinking = ShrinkingMode.OFF)
  void survivesACrashAndAPowerCutAtEveryStep(@ForAll long seed) throws IOException {
    var undisturbed = new LogModel(seed, seed);
    undisturbed.run(OPERATIONS);
    var random = new Random(seed);
    for (long step = 0; step <= undisturbed.storage.steps(); step++) {
      for (boolean losePower : List.of(false, true)) {
        var model = new LogModel(seed, random.nextLong());
        haltWithin(model, step, OPERATIONS, losePower, random);
        // A second fault meets whatever the first left unforced.
        haltWithin(model, random.nextInt(12), 8, true, random);
        model.run(5);
        model.finish();
      }
    }
  }

  @Property(tries = 300, seed = "13", shrinking = ShrinkingMode.OFF)
  void keepsItsPromisesThroughAFailedForce(@ForAll long seed) throws IOException {
    var model = new LogModel(seed, seed);
    model.run(15);
    model.storage.failForces(1);
    assertThatThrownBy(() -> model.run(1_000))
        .isInstanceOf(IOException.class)
        .isNotInstanceOf(DamagedLogException.class);
    model.abandon();
    model.recover(false);
    model.run(3);

    model.storage.powerCut();
    model.recover(true);
    model.finish();
  }

  private static void haltWithin(
      LogModel model, long steps, int operations, boolean losePower, Random random)
      throws IOException {
    model.storage.haltAfter(steps);
    untilHalted(() -> model.run(operations));
    stop(model.storage, losePower);
    assertThat(LogVerifier.verify(model.storage.folder("log")).damages()).isEmpty();

    model.storage.haltAfter(random.nextInt(8));
    untilHalted(() -> open(model.storage.folder("log")));
    stop(model.storage, losePower);
    model.recover(losePower);
  }

  private interface Work {
    void run() throws IOException;
  }

  private static void untilHalted(Work work) {
    try {
      work.run();
    } catch (IOException e) {
      assertThat(e).hasMessageContaining("halted");
    }
  }

  private static void stop(MemoryStorage storage, boolean losePower) {
    if (losePower) {
      storage.powerCut();
    } else {
      storage.crash();
    }
  }
}
