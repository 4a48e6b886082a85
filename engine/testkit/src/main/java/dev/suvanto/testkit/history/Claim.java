package dev.suvanto.testkit.history;

/**
 * One holder's taking of a transactional id. It ends ok once the holder is ready, from when all
 * earlier holders must be fenced.
 */
public final class Claim extends Operation {
  Claim(History history, long id) {
    super(history, id);
  }

  /** The holder is about to begin a transaction. */
  public Unit begin() {
    return new Unit(history, history.open((at, id) -> new Event.Began(at, id, id())));
  }
}
