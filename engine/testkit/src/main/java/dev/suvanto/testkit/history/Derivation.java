package dev.suvanto.testkit.history;

import dev.suvanto.Entry;
import java.util.Objects;

/** A group that is to write exactly one record to a topic for each that it reads. Thread-safe. */
public final class Derivation {
  private final History history;
  private final long id;
  private final String to;

  Derivation(History history, long id, String to) {
    this.history = history;
    this.id = id;
    this.to = to;
  }

  /**
   * A member is about to send its output for an entry, under that entry's key. It need not learn
   * whether that is committed.
   *
   * @param write the id that the entry carries
   * @return the id that the output must carry
   */
  public long output(Entry<?, ?> entry, long write) {
    var producer = "derivation " + id + "/" + entry.partition();
    var output = history.write(producer, to, Objects.toString(entry.key(), null), false);
    history.add(at -> new Event.Derived(at, output.id(), id, write, entry.offset()));
    output.end(Outcome.UNKNOWN);
    return output.id();
  }
}
