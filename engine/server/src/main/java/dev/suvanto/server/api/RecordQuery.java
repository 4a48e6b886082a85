package dev.suvanto.server.api;

import dev.suvanto.Start;
import org.jspecify.annotations.Nullable;

/**
 * Which of a topic's records to read.
 *
 * @param from by default the oldest; a group heeds it only where it has no position yet
 * @param follow whether to wait for more at the log's end
 */
public record RecordQuery(
    @Nullable String group, @Nullable Start from, @Nullable Long max, boolean follow) {
  public RecordQuery {
    if (max != null && max < 1) {
      throw new IllegalArgumentException("'max' must be at least 1");
    }
  }
}
