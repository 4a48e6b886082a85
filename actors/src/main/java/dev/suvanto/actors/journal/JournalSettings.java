package dev.suvanto.actors.journal;

import com.typesafe.config.Config;
import java.time.Duration;

/** The {@code suvanto.coordinators} settings, which {@code journal.conf} explains. */
public record JournalSettings(
    long snapshotAfterBytes, int maxWaitingCommands, Duration minBackoff, Duration maxBackoff) {

  public static JournalSettings of(Config config) {
    var own = config.getConfig("suvanto.coordinators");
    return new JournalSettings(
        own.getBytes("snapshot-after"),
        own.getInt("max-waiting-commands"),
        own.getDuration("min-backoff"),
        own.getDuration("max-backoff"));
  }
}
