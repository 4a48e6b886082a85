package dev.suvanto.actors.cold;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import java.util.function.ToLongFunction;

/**
 * The {@code suvanto.cold} settings, which {@code cold.conf} explains.
 *
 * @param moves whether a directory is named, and not just remembered
 * @param afterMs negative for never
 */
record ColdSettings(
    boolean moves, long afterMs, long maxBytesPerSecond, int readers, long checkIntervalMs) {
  static ColdSettings from(Config config) {
    boolean never = config.getString("suvanto.cold.after").equals("never");
    return new ColdSettings(
        !config.getString("suvanto.cold.directory").isBlank(),
        never ? -1 : atLeast(0, "after", path -> config.getDuration(path).toMillis()),
        atLeast(0, "max-bytes-per-second", config::getBytes),
        (int) atLeast(1, "readers", config::getInt),
        atLeast(1, "check-interval", path -> config.getDuration(path).toMillis()));
  }

  private static long atLeast(long least, String name, ToLongFunction<String> read) {
    String path = "suvanto.cold." + name;
    long value = read.applyAsLong(path);
    if (value < least) {
      throw new ConfigException.BadValue(
          path, least == 0 ? "It cannot be negative." : "It must be more than 0.");
    }
    return value;
  }
}
