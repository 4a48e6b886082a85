package dev.suvanto.engine;

import dev.suvanto.Suvanto;
import org.apache.pekko.actor.AbstractExtensionId;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.Extension;
import org.jspecify.annotations.Nullable;

/**
 * Holds an ActorSystem's engine. The engine starts on first use rather than in the constructor, so
 * a directory that cannot be opened fails that caller alone, and can be tried again.
 */
final class EngineExtension implements Extension {
  static final AbstractExtensionId<EngineExtension> ID =
      new AbstractExtensionId<>() {
        @Override
        public EngineExtension createExtension(ExtendedActorSystem system) {
          return new EngineExtension(system);
        }
      };

  private final ActorSystem system;
  private @Nullable Suvanto engine;

  private EngineExtension(ActorSystem system) {
    this.system = system;
  }

  synchronized void install(Suvanto given) {
    engine = given;
  }

  synchronized Suvanto engine() {
    if (engine == null) {
      engine = Hosting.inHost(system);
    }
    return engine;
  }
}
