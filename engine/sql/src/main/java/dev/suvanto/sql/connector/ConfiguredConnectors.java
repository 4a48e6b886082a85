package dev.suvanto.sql.connector;

import com.typesafe.config.Config;
import dev.suvanto.Launchable;
import dev.suvanto.Suvanto;
import dev.suvanto.engine.Attachment;
import dev.suvanto.engine.Engine;
import dev.suvanto.sql.Connector;

/** Starts the connectors of {@code suvanto.sql.connectors}. The engine finds it itself. */
public final class ConfiguredConnectors implements Attachment {
  @Override
  public void attach(Suvanto engine, Config config) {
    for (var settings : config.getConfigList("suvanto.sql.connectors")) {
      keepRunning((Engine) engine, Options.connector(settings));
    }
  }

  /** Nobody holds its handle, so it must notice by itself that a table or a right has been made. */
  private static void keepRunning(Engine engine, Launchable<Connector> connector) {
    var context = engine.context();
    Runnable again = () -> keepRunning(engine, connector);
    if (!context.isClosing()) {
      var wait = SqlSettings.of(context.config()).longestWait();
      engine
          .run(connector)
          .done()
          .whenComplete(
              (nothing, failure) -> {
                if (failure != null && !context.isClosing()) {
                  context.stage().clock().schedule(wait, again);
                }
              });
    }
  }
}
