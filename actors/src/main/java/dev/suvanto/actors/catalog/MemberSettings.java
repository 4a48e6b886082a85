package dev.suvanto.actors.catalog;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;

/** The settings that the catalog needs only in a cluster. See {@code catalog.conf}. */
record MemberSettings(
    boolean found,
    boolean awaitSeeds,
    String rack,
    boolean stores,
    long graceMs,
    long callTimeoutMs,
    long handOverTimeoutMs,
    long steadyAfterMs,
    long replaceVoterAfterMs,
    int movesPerNode) {

  private static final String RACK = "suvanto.cluster.rack";
  private static final String MOVES = "suvanto.catalog.moves-per-node";
  private static final int MAX_RACK_LENGTH = 249;

  static MemberSettings of(Config config) {
    var settings =
        new MemberSettings(
            config.getBoolean("suvanto.cluster.found"),
            config.getBoolean("suvanto.cluster.await-seeds"),
            config.getString(RACK),
            config.getBoolean("suvanto.cluster.stores"),
            2 * millis(config, "suvanto.cluster.link.timeout"),
            millis(config, "suvanto.catalog.call-timeout"),
            millis(config, "suvanto.catalog.hand-over-timeout"),
            millis(config, "suvanto.catalog.steady-after"),
            millis(config, "suvanto.catalog.replace-voter-after"),
            config.getInt(MOVES));
    if (settings.rack.length() > MAX_RACK_LENGTH) {
      throw new ConfigException.BadValue(RACK, "it may have " + MAX_RACK_LENGTH + " characters");
    }
    if (settings.movesPerNode < 1) {
      throw new ConfigException.BadValue(MOVES, "it must be at least 1");
    }
    return settings;
  }

  private static long millis(Config config, String path) {
    long ms = config.getDuration(path).toMillis();
    if (ms < 1) {
      throw new ConfigException.BadValue(path, "it must be at least 1 ms");
    }
    return ms;
  }
}
