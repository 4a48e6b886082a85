package dev.suvanto.actors.backup;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;

/** The {@code suvanto.backup} settings, which {@code backup.conf} explains. */
record BackupSettings(long maxPauseMs, long patienceMs, long pieceBytes) {
  private static final String MAX_PAUSE = "suvanto.backup.max-pause";
  private static final String PIECE_SIZE = "suvanto.backup.piece-size";

  static BackupSettings of(Config config) {
    var settings =
        new BackupSettings(
            config.getDuration(MAX_PAUSE).toMillis(),
            config.getDuration("suvanto.backup.patience").toMillis(),
            config.getBytes(PIECE_SIZE));
    if (settings.maxPauseMs < 1 || settings.maxPauseMs > 30_000) {
      throw new ConfigException.BadValue(MAX_PAUSE, "it must be from 1 ms to 30 s");
    }
    if (settings.pieceBytes < 1 || settings.pieceBytes > 1 << 30) {
      throw new ConfigException.BadValue(PIECE_SIZE, "it must be from 1 byte to 1 GiB");
    }
    return settings;
  }
}
