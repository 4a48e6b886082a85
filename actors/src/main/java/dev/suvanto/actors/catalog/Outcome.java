package dev.suvanto.actors.catalog;

import dev.suvanto.actors.fault.Fault;
import org.jspecify.annotations.Nullable;

/** What came of one change. A refused one leaves the state as it was. */
record Outcome(CatalogState state, @Nullable Fault refusal) {
  static Outcome of(Change change, CatalogState before) {
    try {
      return new Outcome(change.applyTo(before), null);
    } catch (Fault refusal) {
      return new Outcome(before, refusal);
    }
  }
}
