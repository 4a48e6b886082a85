package dev.suvanto.sql.connector;

import com.typesafe.config.Config;
import dev.suvanto.Suvanto;
import dev.suvanto.engine.Attachment;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.connector.Supervision;

/** Starts the connectors of {@code suvanto.sql.connectors}. The engine finds it itself. */
public final class ConfiguredConnectors implements Attachment {
  @Override
  public void attach(Suvanto engine, Config config) {
    for (var settings : config.getConfigList("suvanto.sql.connectors")) {
      var connector = Options.connector(settings);
      // Nobody holds its handle, so it must notice by itself that a table or a right has been made.
      Supervision.keepRunning(
          ((Engine) engine).context(),
          SqlSettings.of(config).longestWait(),
          () -> engine.run(connector).done());
    }
  }
}
