package dev.suvanto.sql.connector;

import java.sql.SQLException;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.LongAdder;

/**
 * A connector from one connecting to its next failure. It joins {@link Identity#group}, and finds
 * its place from what is stored, so that a new life mends whatever ended the last. No call blocks.
 */
public interface Life {
  /** Begins a life. It runs on a handler thread, and may block. */
  interface Factory {
    /** The counter is of the records that all lives have delivered. */
    Life begin(LongAdder records) throws SQLException;
  }

  CompletionStage<?> ready();

  /**
   * Completes once it has ended and freed its connections. Another life follows if it fails with a
   * {@link RefusedException} that is {@code UNAVAILABLE} or {@code FENCED}, or with an unknown
   * outcome.
   */
  CompletionStage<?> done();

  /** See {@link Connector#caughtUp}. If it fails, the next life is asked. */
  CompletionStage<?> caughtUp();

  void resume();

  void stop();

  /** Its lag, unless that is its group's. */
  default OptionalLong lag() {
    return OptionalLong.empty();
  }
}
