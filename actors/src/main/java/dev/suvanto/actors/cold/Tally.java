package dev.suvanto.actors.cold;

import java.util.Optional;

/** What the mover has done, for other threads to read. */
final class Tally {
  private long movedBytes;
  private long movedSegments;
  private long failures;
  private Optional<String> trouble = Optional.empty();

  synchronized void moved(long bytes) {
    movedBytes += bytes;
    movedSegments++;
    trouble = Optional.empty();
  }

  /** Says whether this is the first failure in a row. */
  synchronized boolean failed(String why) {
    boolean first = trouble.isEmpty();
    failures++;
    trouble = Optional.of(why);
    return first;
  }

  synchronized void caughtUp() {
    trouble = Optional.empty();
  }

  synchronized ColdStatus status(long coldBytes, Optional<String> outage) {
    return new ColdStatus(
        coldBytes, movedBytes, movedSegments, failures, outage.isPresent() ? outage : trouble);
  }
}
