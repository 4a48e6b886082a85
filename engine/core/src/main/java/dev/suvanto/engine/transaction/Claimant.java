package dev.suvanto.engine.transaction;

import dev.suvanto.Position;

/** A subscription whose positions a transaction can move. */
public interface Claimant {
  /** The position after an entry, and the right to commit it. It throws if there is none. */
  Staging after(Position handled);
}
