package dev.suvanto.engine.producer;

import dev.suvanto.Position;
import java.util.concurrent.CompletableFuture;

/**
 * The stage of one send: a place in a batch. A future for every record would cost more than the
 * rest of the send, and most are never looked at.
 */
final class Receipt extends DeferredStage<Position> {
  private final Outcome outcome;
  private final int index;

  Receipt(Outcome outcome, int index) {
    this.outcome = outcome;
    this.index = index;
  }

  Outcome outcome() {
    return outcome;
  }

  /** Meaningful once stored. */
  Position position() {
    return outcome.positionOf(index);
  }

  boolean openedItsBatch() {
    return index == 0;
  }

  @Override
  public CompletableFuture<Position> toCompletableFuture() {
    return outcome.futureOf(index);
  }
}
