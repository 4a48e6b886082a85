package dev.suvanto.server.browse;

import com.typesafe.config.Config;
import java.time.Duration;

/** The part of {@code suvanto.http} that limits reads, as {@code reference.conf} explains it. */
public record BrowseSettings(
    int maxReads,
    Duration readTimeout,
    long scanBytes,
    int maxTails,
    long tableBytes,
    Duration tableLease) {

  public static BrowseSettings of(Config http) {
    return new BrowseSettings(
        http.getInt("max-reads"),
        http.getDuration("read-timeout"),
        http.getBytes("scan-size"),
        http.getInt("max-tails"),
        (long) (http.getDouble("table-heap-share") * Runtime.getRuntime().maxMemory()),
        http.getDuration("table-lease"));
  }
}
