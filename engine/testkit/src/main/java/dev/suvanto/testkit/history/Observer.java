package dev.suvanto.testkit.history;

import dev.suvanto.Entry;
import dev.suvanto.Position;
import java.util.Objects;

/** Records what one subscription sees of one topic. Thread-safe. */
public final class Observer {
  private final History history;
  final long id;

  Observer(History history, long id) {
    this.history = history;
    this.id = id;
  }

  /** It was handed an entry that carries this write's id, and has finished with it. */
  public void read(Entry<?, ?> entry, long write) {
    record(entry, write, false);
  }

  /** As {@link #read}, but the entry is in hand until {@link #handled} or {@link #failed}. */
  public void handling(Entry<?, ?> entry, long write) {
    record(entry, write, true);
  }

  /** Call this before the engine learns that the entry is finished. */
  public void handled(Position entry) {
    history.add(at -> new Event.Handled(at, id, entry.partition(), entry.offset(), false));
  }

  /** Its handler failed, so this entry and those after it may come again. */
  public void failed(Position entry) {
    history.add(at -> new Event.Handled(at, id, entry.partition(), entry.offset(), true));
  }

  /** It is about to commit by hand, just past this entry. */
  public Operation commit(Position handled) {
    return new Operation(
        history,
        history.open(
            (at, commit) ->
                new Event.Committing(at, commit, id, handled.partition(), handled.offset() + 1)));
  }

  /** Its next entry of this partition may be any, because of a seek. */
  public void sought(int partition) {
    history.add(at -> new Event.Sought(at, id, partition));
  }

  /**
   * It, or its group, has read this partition as far as it reached when this reader joined, as the
   * end of a {@code stopAtEnd()} shows.
   */
  public void caughtUp(int partition) {
    history.add(at -> new Event.CaughtUp(at, id, partition));
  }

  /**
   * It is about to miss its deadline: what it has read so far may be repeated, even while it is
   * still at work on it. It may rejoin.
   */
  public void lapsed() {
    history.add(at -> new Event.Lapsed(at, id));
  }

  /** Its {@code done()} has succeeded, so what it had finished is committed. */
  public void left() {
    history.add(at -> new Event.Left(at, id, true));
  }

  /** It is about to be abandoned, or its {@code done()} has failed. */
  public void died() {
    history.add(at -> new Event.Left(at, id, false));
  }

  private void record(Entry<?, ?> entry, long write, boolean working) {
    var key = Objects.toString(entry.key(), null);
    boolean tombstone = entry.value() == null;
    history.add(
        at ->
            new Event.Read(
                at, id, entry.partition(), entry.offset(), key, tombstone, write, working));
  }
}
