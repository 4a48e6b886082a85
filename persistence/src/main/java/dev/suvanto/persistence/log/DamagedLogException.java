package dev.suvanto.persistence.log;

import java.io.IOException;

/** Data that had been made durable is no longer what was written. */
public final class DamagedLogException extends IOException {
  private static final long serialVersionUID = 1;

  private final String file;
  private final long offset;
  private final String problem;

  DamagedLogException(String file, long offset, String problem) {
    super(
        new Damage(file, offset, problem)
            + ". Nothing has been cut or changed. Restore the file from a copy, or run `suvanto"
            + " verify --repair` to set the damaged bytes aside and go on without them.");
    this.file = file;
    this.offset = offset;
    this.problem = problem;
  }

  public Damage damage() {
    return new Damage(file, offset, problem);
  }
}
