package dev.suvanto.testkit.history;

import java.util.Map;
import java.util.TreeMap;

/** A read of a table, whose answer must reflect every write acknowledged before it began. */
public final class Lookup extends Operation {
  Lookup(History history, long id) {
    super(history, id);
  }

  /** Ends it with each key that has a value, and the id of the write that the value came from. */
  public void ok(Map<String, Long> rows) {
    new TreeMap<>(rows)
        .forEach((key, write) -> history.add(at -> new Event.Row(at, id(), key, write)));
    end(Outcome.OK);
  }
}
