package dev.suvanto.persistence.cold;

import static dev.suvanto.persistence.log.Logs.append;
import static dev.suvanto.persistence.log.Logs.flush;

import dev.suvanto.persistence.log.HotSegment;
import dev.suvanto.persistence.log.Log;
import java.io.IOException;

/** Does by hand what a node's mover does, to the log in the folder {@link #LOG}. */
public final class Tiers {
  public static final String LOG = "log";

  private Tiers() {}

  /** Appends each value as a sealed and flushed segment of its own. */
  public static void seal(Log log, String... values) throws IOException {
    for (String value : values) {
      append(log, value);
      log.roll();
    }
    flush(log);
  }

  public static Move begin(TieredStorage storage, Log log) {
    return storage.move(LOG, log.firstHotAfter(0).orElseThrow().hold());
  }

  public static void finish(Move move) throws IOException {
    try (move) {
      while (!move.isDone()) {
        move.step();
      }
    }
  }

  public static void moveAll(TieredStorage storage, Log log) throws IOException {
    while (log.firstHotAfter(0).filter(HotSegment::isSettled).isPresent()) {
      finish(begin(storage, log));
    }
  }

  public static void sweepAll(TieredStorage storage) throws IOException {
    storage.takeStock();
    for (boolean more = true; more; ) {
      more = storage.sweep();
    }
  }
}
