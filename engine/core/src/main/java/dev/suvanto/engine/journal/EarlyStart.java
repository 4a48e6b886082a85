package dev.suvanto.engine.journal;

import dev.suvanto.Suvanto;
import org.apache.pekko.actor.AbstractExtensionId;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.Extension;
import org.apache.pekko.actor.ExtensionId;
import org.apache.pekko.actor.ExtensionIdProvider;

/**
 * Starts the engine with a member of a cluster that uses the plugins. Others need that member for
 * its replicas and its vote, or to found the cluster, whether or not it ever hosts an entity. Every
 * ActorSystem loads this class, so it reads a few settings and touches nothing else.
 */
final class EarlyStart extends AbstractExtensionId<EarlyStart>
    implements ExtensionIdProvider, Extension {
  @Override
  public ExtensionId<EarlyStart> lookup() {
    return this;
  }

  @Override
  public EarlyStart createExtension(ExtendedActorSystem system) {
    var config = system.settings().config().getConfig("pekko.persistence");
    if (system.settings().HasCluster()
        && (config.getString("journal.plugin").equals("suvanto.journal")
            || config.getString("snapshot-store.plugin").equals("suvanto.snapshot-store"))) {
      try {
        Suvanto.get(system);
      } catch (RuntimeException e) {
        system.log().error(e, "Suvanto has not started. The journal's first use tries again.");
      }
    }
    return this;
  }
}
