package dev.suvanto.actors.cluster;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.stage.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.BootstrapSetup;
import org.apache.pekko.actor.setup.ActorSystemSetup;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.remote.RemoteTransportException;
import org.apache.pekko.remote.artery.tcp.SSLEngineProviderSetup;

/**
 * The Pekko Cluster of engines that have an ActorSystem of their own.
 *
 * <p>Links need only remoting, and the catalog decides who belongs. So nodes work together even
 * while Pekko has not formed its cluster, as when the first seed is down, or has formed two.
 */
public final class OwnCluster {
  /** Names are not looked up, as the answer could change between the check and the use. */
  private static final Pattern LOOPBACK =
      Pattern.compile("localhost|\\[::1]|127(\\.(25[0-5]|2[0-4][0-9]|1?[0-9]{1,2})){3}");

  /** The split-brain resolver counts only nodes that store. */
  private static final String STORAGE_ROLE = "suvanto-storage";

  private final ClusterSettings settings;
  private final Config config;
  private final NodeAddress address;
  private final NodeAddress bind;
  private final Optional<NodeTls> tls;

  /**
   * Checks the settings and loads the TLS files. It opens no port.
   *
   * @throws Fault INVALID
   */
  public OwnCluster(ClusterSettings settings, Config root) {
    this.settings = settings;
    config = root.getConfig(ClusterSettings.PATH);
    address = settings.address().orElseThrow();
    bind = ClusterSettings.address(root, "bind").orElse(address);
    var files = new TlsFiles(config.getConfig("tls"), ClusterSettings.PATH + ".tls.");
    if (files.hasKey() != files.hasAuthorities()) {
      throw files.incomplete();
    }
    tls = files.load().map(context -> NodeTls.checked(context, address));
    if (tls.isEmpty() && !config.getBoolean("insecure")) {
      Stream.concat(Stream.of(address, bind), settings.seeds().stream())
          .forEach(OwnCluster::requireLoopback);
    }
  }

  private static void requireLoopback(NodeAddress address) {
    if (!LOOPBACK.matcher(address.host()).matches()) {
      throw ClusterSettings.invalid(
          "%s is not on loopback, and without TLS anyone who can reach the nodes could read and change all data. The engine has not started. Set suvanto.cluster.tls, or suvanto.cluster.insecure if the network is yours alone."
              .formatted(address));
    }
  }

  /**
   * Starts a system that listens and joins. What it needs overrides the settings that it is given.
   *
   * @throws Fault UNAVAILABLE if it cannot listen
   */
  public ActorSystem start(String name, Config base) {
    var all =
        ConfigFactory.parseMap(placement(name))
            .withFallback(
                ConfigFactory.parseResources(OwnCluster.class, "/suvanto/own-cluster.conf"))
            // Pekko can be told to log its whole configuration.
            .withFallback(base.withoutPath(ClusterSettings.PATH + ".tls"));
    var setup = ActorSystemSetup.create(BootstrapSetup.create(all));
    if (tls.isPresent()) {
      setup = setup.and(SSLEngineProviderSetup.create(system -> tls.get()));
    }
    try {
      return ActorSystem.create(name, setup);
    } catch (RemoteTransportException e) {
      throw new Fault(
          Fault.Kind.UNAVAILABLE,
          "The engine cannot listen for other nodes at %s, and has not started. Check that the address is this machine's and that the port is free. %s"
              .formatted(bind, e.getMessage()),
          e);
    }
  }

  /** Lets the catalog say which side of a cut is downed. */
  public void referee(ActorSystem system, Catalog catalog, Clock clock) {
    var cluster = Cluster.get(system);
    Consumer<NodeAddress> down =
        node -> {
          var named = new Address("pekko", system.name(), node.host(), node.port());
          // A member that Pekko can reach is a new process at the same address.
          if (cluster.state().getUnreachable().stream()
              .anyMatch(member -> member.address().equals(named))) {
            cluster.down(named);
          }
        };
    catalog.watch(new Referee(catalog, clock, config.getDuration("down-after"), down)::follow);
  }

  private Map<String, Object> placement(String systemName) {
    // Only the first seed may begin a Pekko Cluster.
    boolean first = settings.seeds().isEmpty() || config.getBoolean("found");
    var seeds =
        Stream.concat(first ? Stream.of(address) : Stream.empty(), settings.seeds().stream())
            .distinct()
            .map(seed -> "pekko://" + systemName + "@" + seed)
            .toList();
    return Map.of(
        "pekko.remote.artery.transport", tls.isPresent() ? "tls-tcp" : "tcp",
        "pekko.remote.artery.canonical.hostname", address.host(),
        "pekko.remote.artery.canonical.port", address.port(),
        "pekko.remote.artery.bind.hostname", bind.host(),
        "pekko.remote.artery.bind.port", bind.port(),
        "pekko.cluster.seed-nodes", seeds,
        "pekko.cluster.roles", settings.stores() ? List.of(STORAGE_ROLE) : List.of(),
        "pekko.cluster.split-brain-resolver.keep-majority.role", STORAGE_ROLE,
        "pekko.cluster.split-brain-resolver.stable-after", config.getDuration("down-after"));
  }
}
