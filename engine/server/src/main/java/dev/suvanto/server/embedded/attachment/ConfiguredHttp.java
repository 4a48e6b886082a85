package dev.suvanto.server.embedded.attachment;

import com.typesafe.config.Config;
import dev.suvanto.Suvanto;
import dev.suvanto.engine.Attachment;
import dev.suvanto.server.embedded.HttpListener;
import java.util.concurrent.CompletionException;

/** Starts the listener that {@code suvanto.http.listen} asks for. The engine finds it itself. */
public final class ConfiguredHttp implements Attachment {
  private static final String LISTEN = "suvanto.http.listen";

  @Override
  public void attach(Suvanto engine, Config config) {
    if (!config.getString(LISTEN).isEmpty()) {
      try {
        HttpListener.start(engine, config.getString(LISTEN)).toCompletableFuture().join();
      } catch (CompletionException e) {
        throw e.getCause() instanceof RuntimeException cause ? cause : e;
      }
    }
  }
}
