package dev.suvanto.streams.operator;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says once that a step which works by key is leaving out records that have none. */
public final class Keyless {
  private static final Logger LOG = LoggerFactory.getLogger(Keyless.class);

  private final String step;
  private boolean said;

  public Keyless(String step) {
    this.step = step;
  }

  /** A tombstone with no key is nothing to miss. */
  public void skipped(@Nullable Object value) {
    if (value != null && !said) {
      said = true;
      LOG.warn(
          "Step '{}' works by key, and leaves out the records that have none. To keep them, give"
              + " them a key with selectKey or groupBy.",
          step);
    }
  }
}
