package dev.suvanto.actors.cluster;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigValueFactory;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.NodeAddress;
import java.util.List;
import java.util.Optional;

/**
 * The settings under {@code suvanto.cluster} that say how a node is hosted, checked against each
 * other. A setting that would have no effect is refused, since its owner counts on it.
 *
 * @param clustered false for a lone node
 * @param address where the engine's own ActorSystem listens
 */
public record ClusterSettings(
    boolean clustered, Optional<NodeAddress> address, List<NodeAddress> seeds, boolean stores) {
  public static final ClusterSettings ALONE =
      new ClusterSettings(false, Optional.empty(), List.of(), true);

  static final String PATH = "suvanto.cluster";

  private static final String ROLES = "pekko.cluster.roles";

  /** For an engine with an ActorSystem of its own. */
  public static ClusterSettings ofOwnSystem(Config root) {
    var address = address(root, "address");
    if (address.isEmpty()) {
      refuseListening(root, "without suvanto.cluster.address the engine is alone. Set that too");
    }
    return read(root, address.isPresent(), address, "Set suvanto.cluster.address");
  }

  /** For an engine in the application's ActorSystem, whose settings these are. */
  public static ClusterSettings ofHostSystem(Config root) {
    refuseListening(
        root,
        "Suvanto.get uses the remoting of its ActorSystem as it is. Set that up under pekko.remote.artery, or use Suvanto.open");
    var provider = root.getString("pekko.actor.provider");
    boolean clustered = provider.equals("cluster") || provider.endsWith(".ClusterActorRefProvider");
    return read(root, clustered, Optional.empty(), "Set pekko.actor.provider to cluster");
  }

  /** The engine's settings, with what {@code storage-role} comes to on this member. */
  public Config appliedTo(Config root) {
    return root.withValue(PATH + ".stores", ConfigValueFactory.fromAnyRef(stores));
  }

  private static ClusterSettings read(
      Config root, boolean clustered, Optional<NodeAddress> address, String remedy) {
    var config = root.getConfig(PATH);
    var seeds = config.getStringList("seeds").stream().map(NodeAddress::parse).distinct().toList();
    var role = config.getString("storage-role");
    boolean hasRole =
        role.isEmpty() || (root.hasPath(ROLES) && root.getStringList(ROLES).contains(role));
    boolean stores = config.getBoolean("stores") && (hasRole || !clustered);
    if (!clustered && !seeds.isEmpty()) {
      throw invalid(
          "suvanto.cluster.seeds is set, but this engine is in no cluster. " + remedy + ".");
    }
    if (!clustered && !stores) {
      throw invalid(
          "suvanto.cluster.stores is off, but this engine is in no cluster, so nothing would keep its data. "
              + remedy
              + ".");
    }
    if (!stores && config.getBoolean("found")) {
      throw invalid(
          "A node that stores nothing cannot found a cluster. Give suvanto.cluster.found to one that stores.");
    }
    return new ClusterSettings(clustered, address, seeds, stores);
  }

  static Optional<NodeAddress> address(Config root, String name) {
    var text = root.getConfig(PATH).getString(name);
    return text.isEmpty() ? Optional.empty() : Optional.of(NodeAddress.parse(text));
  }

  private static void refuseListening(Config root, String why) {
    for (var name : List.of("address", "bind", "tls.certificate", "tls.key-store")) {
      if (!root.getConfig(PATH).getString(name).isEmpty()) {
        throw invalid("%s.%s is set, but %s.".formatted(PATH, name, why));
      }
    }
  }

  static Fault invalid(String message) {
    return new Fault(Fault.Kind.INVALID, message);
  }
}
