package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.Change.TakeProducerIds;

/** The block of producer ids that this node is giving out. Only the actor touches it. */
final class ProducerIds {
  static final TakeProducerIds TAKE_BLOCK = new TakeProducerIds(1_000);

  private long next;
  private long end;

  /** Starts on the block that was taken on the way to this state. */
  void refill(CatalogState state) {
    end = state.nextProducerId();
    next = end - TAKE_BLOCK.count();
  }

  boolean exhausted() {
    return next == end;
  }

  /** The next id, from the block that led to this state if the present one is used up. */
  long next(CatalogState state) {
    if (exhausted()) {
      refill(state);
    }
    return next++;
  }
}
