package dev.suvanto.actors.transaction;

import dev.suvanto.actors.fault.Fault;
import java.util.List;
import java.util.Optional;

/** What the machine makes known of an {@link Order}. */
sealed interface Ruling {
  /** Whether the journal must be on disk before anybody acts on it. */
  boolean forced();

  /** A predecessor may have stopped between writing a decision and forcing it. */
  record Loaded(List<Holder> holders) implements Ruling {
    @Override
    public boolean forced() {
      return !holders.isEmpty();
    }
  }

  /**
   * The state of an id after an order.
   *
   * @param recorded whether it changed, which also proves that the coordinator was in office
   */
  record Judged(
      String id, Optional<Holder> holder, Optional<Fault> refusal, boolean recorded, boolean forced)
      implements Ruling {}
}
