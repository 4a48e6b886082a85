package dev.suvanto.engine.connector;

import dev.suvanto.RefusedException;
import java.util.concurrent.CompletionStage;

/**
 * A connector from one connecting to its next failure. It finds its place from what is stored, so
 * that a new attempt mends whatever ended the last. No call blocks.
 */
public interface Attempt {
  CompletionStage<?> ready();

  /**
   * Completes once it has ended and freed its connections. Another attempt follows if it fails with
   * a {@link RefusedException} that is {@code UNAVAILABLE} or {@code FENCED}, or with an unknown
   * outcome.
   */
  CompletionStage<?> done();

  /** Completes once all that the source holds now has arrived. If it fails, the next is asked. */
  CompletionStage<?> caughtUp();

  void stop();
}
