package dev.suvanto.server.embedded.attachment;

import com.typesafe.config.Config;
import dev.suvanto.Suvanto;
import dev.suvanto.engine.Attachment;
import dev.suvanto.server.embedded.HttpListener;

/** Starts the listener that {@code suvanto.http.listen} asks for. The engine finds it itself. */
public final class ConfiguredHttp implements Attachment {
  private static final String LISTEN = "suvanto.http.listen";

  @Override
  public void attach(Suvanto engine, Config config) {
    if (!config.getString(LISTEN).isEmpty()) {
      HttpListener.start(engine, config.getString(LISTEN));
    }
  }
}
