package dev.suvanto.actors.network;

import com.typesafe.config.Config;
import dev.suvanto.actors.stage.Stage;
import java.util.List;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.ExtendedActorSystem;

/** Links over the remoting of an ActorSystem whose provider is {@code cluster}. */
public final class PekkoNetwork {
  private PekkoNetwork() {}

  /** A system can carry one network at a time. Every node's system must have the same name. */
  public static Network of(
      ActorSystem system, Stage stage, List<NodeAddress> seeds, Config config) {
    return new Links(stage, new PekkoTransport((ExtendedActorSystem) system, seeds), config);
  }
}
