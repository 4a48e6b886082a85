package dev.suvanto;

import java.time.Instant;

/** A table was asked about a time that compaction or retention has passed. */
public final class HistoryGoneException extends SuvantoException {
  private static final long serialVersionUID = 1;

  private final Instant earliest;

  public HistoryGoneException(String message, Instant earliest) {
    super(message);
    this.earliest = earliest;
  }

  /** The earliest time that could be answered when the read was refused. */
  public Instant earliest() {
    return earliest;
  }
}
