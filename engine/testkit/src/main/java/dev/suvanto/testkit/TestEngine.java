package dev.suvanto.testkit;

import dev.suvanto.Suvanto;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * An engine whose time and faults a test controls. Its clock moves only when the test moves it.
 * Call the methods that wait, and {@link #faults}, from the test's own thread and never from a
 * handler.
 */
public interface TestEngine extends AutoCloseable {
  /** The present life, or while the engine is down the last. Handles do not outlive their life. */
  Suvanto engine();

  /** False from a crash or a power cut until the next {@link Faults#restart} that succeeds. */
  boolean isRunning();

  /** Whether everything runs on the test's thread, in an order that a seed decides. */
  boolean isSimulated();

  /**
   * Waits for a stage, moving the clock from timer to timer whenever the engine has nothing else to
   * do. The stage's failure is thrown unwrapped.
   *
   * @throws IllegalStateException if ten minutes of the engine's time bring no result
   */
  <T extends @Nullable Object> T await(CompletionStage<T> stage);

  /** Returns when the engine has nothing left to do at the present time. */
  void awaitIdle();

  /** Moves the clock, stopping at each timer on the way until the engine is idle. */
  void advance(Duration duration);

  /** The engine's time. Any thread may ask. */
  Instant now();

  /**
   * A stage that completes once the clock has moved this far, whether or not the engine restarts
   * meanwhile. An asynchronous handler returns it to be slow. Any thread may ask.
   */
  CompletionStage<Void> after(Duration delay);

  Faults faults();

  /** Stops the engine and removes all that it stored. */
  @Override
  void close();
}
