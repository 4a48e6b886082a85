package dev.suvanto.engine.consumer;

import org.jspecify.annotations.Nullable;

/**
 * An entry that has failed and is to be tried again.
 *
 * @param sinceMs its first failure
 * @param why its latest
 */
record Setback(long offset, long sinceMs, String why) {
  static Setback after(@Nullable Setback earlier, long offset, Recovery.Retry retry, long nowMs) {
    return new Setback(
        offset, earlier != null && earlier.offset == offset ? earlier.sinceMs : nowMs, retry.why());
  }
}
