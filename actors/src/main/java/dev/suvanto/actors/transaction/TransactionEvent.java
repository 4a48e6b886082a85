package dev.suvanto.actors.transaction;

/** What the journal holds. {@link TransactionFormat} draws the bytes. */
sealed interface TransactionEvent {
  /** A registration, an eviction, a release, or one id of a snapshot. */
  record Replaced(Holder holder) implements TransactionEvent {}

  record Enlisted(String id, Participants added, long atMs) implements TransactionEvent {}

  record Ended(String id, boolean commit, Participants participants, boolean forced, long atMs)
      implements TransactionEvent {}

  record Completed(String id) implements TransactionEvent {}

  record Forgotten(String id) implements TransactionEvent {}
}
