package dev.suvanto.bench.harness;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * How both sides are measured.
 *
 * @param scratch where engines keep their data; removed when the run ends
 * @param progress told each round's figure
 */
public record Method(Effort effort, Path scratch, PrintWriter progress) {
  /** How long a run takes, and so how far its figures can be trusted. */
  public enum Effort {
    /** The method of {@code docs/performance.md}. */
    FULL(1, 5, Duration.ofSeconds(10)),
    /** The same work in fewer rounds, for tuning. */
    QUICK(1, 3, Duration.ofSeconds(1)),
    /** Shows only that the workload still runs. */
    TINY(1_000, 1, Duration.ZERO);

    private final int divisor;
    private final int rounds;
    private final Duration timed;

    Effort(int divisor, int rounds, Duration timed) {
      this.divisor = divisor;
      this.rounds = rounds;
      this.timed = timed;
    }
  }

  /** A workload's size at this effort. */
  public int scaled(int count) {
    return Math.max(count / effort.divisor, Math.min(count, 100));
  }

  public Path newDirectory() throws IOException {
    return Files.createTempDirectory(scratch, "data");
  }

  /** Warms up, then repeats the round for long enough and gives its median. */
  public double median(int warmUps, Callable<Sample> round) throws Exception {
    var values = sorted(warmUps, round);
    return (values.get((values.size() - 1) / 2) + values.get(values.size() / 2)) / 2;
  }

  /** Repeats the round for long enough and gives its highest figure. */
  public double highest(Callable<Sample> round) throws Exception {
    return Collections.max(sorted(0, round));
  }

  private List<Double> sorted(int warmUps, Callable<Sample> round) throws Exception {
    for (int i = 0; effort != Effort.TINY && i < warmUps; i++) {
      round.call();
    }
    var values = new ArrayList<Double>();
    long timedNanos = 0;
    while (values.size() < effort.rounds || timedNanos < effort.timed.toNanos()) {
      var sample = round.call();
      values.add(sample.value());
      timedNanos += sample.timedNanos();
    }
    values.sort(null);
    int count = values.size();
    progress.printf(
        "%,d rounds, from %,.1f to %,.1f%n", count, values.get(0), values.get(count - 1));
    return values;
  }

  /** Ends the run if a side's result is wrong. */
  public static void check(String what, long actual, long expected) {
    if (actual != expected) {
      throw new IllegalStateException(what + " is " + actual + ", but should be " + expected);
    }
  }
}
