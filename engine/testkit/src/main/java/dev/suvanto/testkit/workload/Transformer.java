package dev.suvanto.testkit.workload;

import java.time.Duration;
import java.util.Optional;

/**
 * A member of a group that writes one record to a topic for each that it reads from another,
 * exactly once. An immutable value. Those with the same two topics are one group. Only an output
 * topic that keeps everything can show that a record is missing.
 *
 * @param crash when it is abandoned, for good
 */
public record Transformer(String from, String to, Duration start, Optional<Duration> crash) {
  public Transformer {
    Require.notNegative("The time of joining", start);
    if (from.equals(to)) {
      throw new IllegalArgumentException(
          "A transformer of '"
              + from
              + "' would read its own output for ever. Name another topic.");
    }
    if (crash.filter(time -> time.compareTo(start) < 0).isPresent()) {
      throw new IllegalArgumentException("A transformer cannot crash before it joins.");
    }
  }

  public static Transformer of(String from, String to) {
    return new Transformer(from, to, Duration.ZERO, Optional.empty());
  }

  public Transformer joinsAt(Duration time) {
    return new Transformer(from, to, time, crash);
  }

  public Transformer crashesAt(Duration time) {
    return new Transformer(from, to, start, Optional.of(time));
  }

  String group() {
    return from + "-to-" + to;
  }
}
