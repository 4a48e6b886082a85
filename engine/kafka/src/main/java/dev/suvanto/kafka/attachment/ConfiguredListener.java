package dev.suvanto.kafka.attachment;

import com.typesafe.config.Config;
import dev.suvanto.Suvanto;
import dev.suvanto.engine.Attachment;
import dev.suvanto.kafka.KafkaListener;

/** Starts the listener that {@code suvanto.kafka.listen} asks for. The engine finds it itself. */
public final class ConfiguredListener implements Attachment {
  private static final String LISTEN = "suvanto.kafka.listen";

  @Override
  public void attach(Suvanto engine, Config config) {
    if (!config.getString(LISTEN).isEmpty()) {
      KafkaListener.start(engine, config.getString(LISTEN));
    }
  }
}
