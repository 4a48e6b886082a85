package dev.suvanto.sql.connector;

import com.typesafe.config.Config;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.engine.Attachment;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.connector.Supervision;
import java.util.HashSet;

/** Starts the connectors of {@code suvanto.sql.connectors}. The engine finds it itself. */
public final class ConfiguredConnectors implements Attachment {
  @Override
  public void attach(Suvanto engine, Config config) {
    var connectors =
        config.getConfigList("suvanto.sql.connectors").stream().map(Options::connector).toList();
    var names = new HashSet<String>();
    for (var connector : connectors) {
      if (!names.add(connector.name())) {
        throw new RefusedException(
            RefusedException.Reason.INVALID,
            "suvanto.sql.connectors cannot be used: two are named '%s'. Give each a name of its own."
                .formatted(connector.name()));
      }
    }
    for (var connector : connectors) {
      // Nobody holds its handle, so it must notice by itself that a table or a right has been made.
      Supervision.keepRunning(
          ((Engine) engine).context(),
          SqlSettings.of(config).longestWait(),
          () -> ((Supervisor) engine.run(connector.work())).supervision);
    }
  }
}
