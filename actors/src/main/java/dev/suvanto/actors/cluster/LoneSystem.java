package dev.suvanto.actors.cluster;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigValueFactory;
import java.util.regex.Pattern;

/** The ActorSystem of an engine that has one of its own, and is in no cluster. */
public final class LoneSystem {
  private static final String SERIALIZERS = "pekko.actor.serializers";
  private static final String BINDINGS = "pekko.actor.serialization-bindings";
  private static final Pattern FOR_CLUSTERS =
      Pattern.compile("(org\\.apache\\.pekko\\.(cluster|remote)|dev\\.suvanto)\\..*");

  private LoneSystem() {}

  /**
   * Whatever the given settings say, the system opens no port. It also lacks the serializers of
   * remoting and clusters, all of which Pekko would load at the start.
   */
  public static Config settings(Config base) {
    var serializers = base.getObject(SERIALIZERS).unwrapped();
    serializers.values().removeIf(type -> FOR_CLUSTERS.matcher(type.toString()).matches());
    var bindings = base.getObject(BINDINGS).unwrapped();
    bindings.values().retainAll(serializers.keySet());
    return base.withValue("pekko.actor.provider", ConfigValueFactory.fromAnyRef("local"))
        .withValue(SERIALIZERS, ConfigValueFactory.fromMap(serializers))
        .withValue(BINDINGS, ConfigValueFactory.fromMap(bindings));
  }
}
