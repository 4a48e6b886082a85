package dev.suvanto.testkit.history;

import org.jspecify.annotations.Nullable;

/**
 * A transaction: writes that stand or fall together. It ends ok if it was committed, and refused if
 * it was aborted or abandoned.
 */
public final class Unit extends Operation {
  Unit(History history, long id) {
    super(history, id);
  }

  /** A record is about to be sent in it. See {@link History#write}. */
  public Write write(String producer, String topic, @Nullable String key, boolean tombstone) {
    return new Write(
        history,
        history.open((at, id) -> new Event.Sent(at, id, producer, topic, key, tombstone, id())));
  }

  /** Its commit is about to be asked for. Until then none of its writes may count. */
  public void committing() {
    history.add(at -> new Event.Deciding(at, id()));
  }
}
