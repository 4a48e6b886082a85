package dev.suvanto.engine;

import com.typesafe.config.Config;
import dev.suvanto.Suvanto;

/**
 * A module above core that its settings can turn on. Each one that {@link java.util.ServiceLoader}
 * finds is shown every engine that starts on an ActorSystem.
 */
public interface Attachment {
  /** Must not block, and should load little when it is off. If it throws, the start fails. */
  void attach(Suvanto engine, Config config);
}
