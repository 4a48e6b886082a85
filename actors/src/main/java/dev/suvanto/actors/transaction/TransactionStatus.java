package dev.suvanto.actors.transaction;

/**
 * A transaction that is open, or whose markers are still being written.
 *
 * @param startedMs by the engine's clock. After a failover, when the new coordinator heard of it.
 * @param participants as far as the coordinator has heard
 */
public record TransactionStatus(
    String id,
    ProducerEpoch producer,
    State state,
    long startedMs,
    long timeoutMs,
    Participants participants) {
  /** How far it has got. */
  public enum State {
    OPEN,
    COMMITTING,
    ABORTING
  }
}
