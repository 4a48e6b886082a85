package dev.suvanto.server.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which of a table's rows to read: all, or that of one key, now or as of a time. A key that has no
 * value is refused as not found.
 */
public record TableQuery(@Nullable String key, @Nullable Instant asOf) {}
