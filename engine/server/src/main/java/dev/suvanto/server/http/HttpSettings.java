package dev.suvanto.server.http;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.server.api.Json;
import dev.suvanto.server.browse.BrowseSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** {@code suvanto.http}, as {@code reference.conf} explains it. */
record HttpSettings(
    List<String> hostNames,
    int maxConnections,
    Duration idleTimeout,
    Duration bodyTimeout,
    int bodyBufferBytes,
    int maxProducers,
    Duration producerLease,
    int maxCursors,
    Duration cursorLease,
    Optional<Path> backups,
    BrowseSettings browse) {

  static HttpSettings of(Config config) {
    Config http = config.getConfig("suvanto.http");
    return new HttpSettings(
        http.getStringList("host-names"),
        http.getInt("max-connections"),
        http.getDuration("idle-timeout"),
        http.getDuration("body-timeout"),
        (int) Math.min(Integer.MAX_VALUE, http.getBytes("body-buffer-size")),
        http.getInt("max-producers"),
        http.getDuration("producer-lease"),
        http.getInt("max-cursors"),
        http.getDuration("cursor-lease"),
        Optional.of(config.getString("suvanto.backup.directory"))
            .filter(path -> !path.isBlank())
            .map(Path::of),
        BrowseSettings.of(http));
  }

  /** For the API's own ActorSystem. Paths and headers reach the router as they were sent. */
  Config forPekko() {
    return ConfigFactory.parseString(
            """
            pekko {
              log-dead-letters = off
              log-dead-letters-during-shutdown = off
              jvm-exit-on-fatal-error = off
              coordinated-shutdown.run-by-jvm-shutdown-hook = off
              actor.provider = local
              loglevel = warning
              stdout-loglevel = off
              loggers = [org.apache.pekko.event.slf4j.Slf4jLogger]
              logging-filter = org.apache.pekko.event.slf4j.Slf4jLoggingFilter
              scheduler.tick-duration = 100ms
              http.server {
                server-header = ""
                max-connections = %d
                idle-timeout = %dms
                request-timeout = infinite
                raw-request-uri-header = on
                remote-address-attribute = on
                socket-options.tcp-no-delay = true
                parsing {
                  max-content-length = %d
                  max-uri-length = 16k
                  max-header-count = 64
                  max-header-value-length = 16k
                  modeled-header-parsing = off
                  ssl-session-attribute = on
                  error-logging-verbosity = off
                  illegal-header-warnings = off
                }
              }
            }
            """
                .formatted(maxConnections, idleTimeout.toMillis(), Json.MAX_BODY_BYTES))
        .withFallback(ConfigFactory.defaultReference());
  }
}
