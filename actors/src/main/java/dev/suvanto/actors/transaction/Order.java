package dev.suvanto.actors.transaction;

/** What a desk has its machine decide. */
sealed interface Order {
  /** Gives every holder. */
  record Load() implements Order {}

  /** A desk gives an order for an id only once that id's last decision is complete. */
  sealed interface ForId extends Order {
    String id();
  }

  /**
   * A petition, as it came.
   *
   * @param forced for an end, whether it has to survive a power cut
   */
  record Grant(Petition.Change change, boolean forced) implements ForId {
    @Override
    public String id() {
      return change.id();
    }
  }

  record Evict(String id) implements ForId {}

  record Complete(String id) implements ForId {}

  record Forget(String id) implements ForId {}
}
