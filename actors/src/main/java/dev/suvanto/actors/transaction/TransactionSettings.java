package dev.suvanto.actors.transaction;

import com.typesafe.config.Config;

/** The {@code suvanto.transactions} settings, which {@code transaction.conf} explains. */
record TransactionSettings(long maxTimeoutMs, long idExpiryMs, long requestTimeoutMs, int maxIds) {
  static TransactionSettings of(Config config) {
    var own = config.getConfig("suvanto.transactions");
    return new TransactionSettings(
        own.getDuration("max-timeout").toMillis(),
        own.getDuration("id-expiry").toMillis(),
        own.getDuration("request-timeout").toMillis(),
        own.getInt("max-ids"));
  }
}
