package dev.suvanto.sql.connector;

import dev.suvanto.engine.connector.Attempt;
import java.sql.SQLException;
import java.util.OptionalLong;
import java.util.concurrent.atomic.LongAdder;

/** An attempt of a database connector. It joins {@link Identity#group}. No call blocks. */
public interface Life extends Attempt {
  /** Begins a life. It runs on a handler thread, and may block. */
  interface Factory {
    /** The counter is of the records that all lives have delivered. */
    Life begin(LongAdder records) throws SQLException;
  }

  void resume();

  /** Its lag, unless that is its group's. */
  default OptionalLong lag() {
    return OptionalLong.empty();
  }
}
