package dev.suvanto.actors.transaction;

/**
 * What a producer asks for when it registers.
 *
 * @param timeoutMs how long each of its transactions may stay open
 */
public record Terms(Kind kind, long timeoutMs) {
  /** How the producer speaks. The name is stored. */
  public enum Kind {
    /** It keeps its epoch, and enlists anew for each transaction. */
    KAFKA,
    /** It takes an epoch for each transaction, stays enlisted, and lives as long as its node. */
    NATIVE,
    /** Like {@link #NATIVE}, under an id that no successor will use. */
    ANONYMOUS
  }

  boolean isNative() {
    return kind != Kind.KAFKA;
  }
}
