package dev.suvanto;

/**
 * Something that {@link Suvanto#run} starts, such as a pipeline.
 *
 * @param <H> the handle on it once it runs
 */
public interface Launchable<H> {
  /** Starts it without waiting. Call {@link Suvanto#run} instead. */
  H launch(Suvanto engine);
}
