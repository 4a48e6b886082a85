package dev.suvanto.server.endpoint;

import dev.suvanto.server.api.ProducerCalls.Item;
import org.jspecify.annotations.Nullable;

/**
 * Sends records in order, no faster than a topic takes them, and counts what became of each. Calls
 * block. One thread checks and sends; another may end it while that one waits for input.
 */
public interface Writing {
  /** {@code failure} is the first, if any send failed. */
  record Outcome(long written, long unknown, @Nullable Throwable failure) {}

  /** Throws the {@link dev.suvanto.RefusedException} that a send would meet. Ignores the time. */
  void check(Item record);

  /** Sends a record, unless a send has failed or writing has ended, and says whether it did. */
  boolean send(Item record);

  /** Waits until every send has been acknowledged or has failed. */
  Outcome end();
}
