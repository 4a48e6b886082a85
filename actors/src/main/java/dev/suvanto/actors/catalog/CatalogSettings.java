package dev.suvanto.actors.catalog;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;

/** The settings under {@code suvanto.catalog}. */
record CatalogSettings(long reservedBytes, int maxWaiting) {
  private static final String RESERVED_SPACE = "suvanto.catalog.reserved-space";
  private static final String MAX_WAITING = "suvanto.catalog.max-waiting";

  static CatalogSettings of(Config config) {
    var settings = new CatalogSettings(config.getBytes(RESERVED_SPACE), config.getInt(MAX_WAITING));
    if (settings.reservedBytes < 32 << 10 || settings.reservedBytes > 64 << 20) {
      throw new ConfigException.BadValue(RESERVED_SPACE, "it must be from 32 KiB to 64 MiB");
    }
    if (settings.maxWaiting < 1) {
      throw new ConfigException.BadValue(MAX_WAITING, "it must be at least 1");
    }
    return settings;
  }
}
