package dev.suvanto.engine;

import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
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

  synchronized Suvanto engine() {
    if (engine == null) {
      var config = system.settings().config();
      var directory = config.getString("suvanto.directory");
      if (directory.isBlank()) {
        throw new RefusedException(
            RefusedException.Reason.INVALID,
            "Suvanto does not know where to keep its data, so it has not started. Set suvanto.directory in the ActorSystem's configuration.");
      }
      var storage = Directories.openAndWarmUp(Path.of(directory), config);
      engine =
          Hosting.start(
              system,
              storage,
              config,
              Optional.empty(),
              () -> CompletableFuture.completedStage(system));
    }
    return engine;
  }
}
