package dev.suvanto.actors.cluster;

import static org.awaitility.Awaitility.await;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.actors.network.Calls;
import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import dev.suvanto.actors.network.LinkEvent;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.network.PekkoNetwork;
import dev.suvanto.actors.network.Service;
import dev.suvanto.actors.network.Wire;
import dev.suvanto.actors.stage.PekkoStage;
import dev.suvanto.persistence.batch.Batch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Adapter;

/** ActorSystems on loopback, each standing for a process. Terminating one says no goodbye. */
final class Processes implements AutoCloseable {
  private static final Wire<Batch> BATCH = Wire.of(Encoder::batch, Decoder::batch);
  private static final String PEKKO =
      """
      pekko.loglevel = off
      pekko.stdout-loglevel = off
      pekko.coordinated-shutdown.run-by-actor-system-terminate = off
      pekko.remote.artery.advanced.shutdown-flush-timeout = 1ms
      """;

  /** A node that echoes batches. */
  record Echo(
      ActorSystem system, Network network, Calls<Batch, Batch> calls, List<LinkEvent> events) {}

  private final List<ActorSystem> systems = new ArrayList<>();

  static NodeAddress freeAddress() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return new NodeAddress("127.0.0.1", socket.getLocalPort());
    }
  }

  static Config config(NodeAddress address, List<NodeAddress> seeds, Map<String, Object> more) {
    var settings = new HashMap<>(more);
    settings.put("address", address.toString());
    settings.put("seeds", seeds.stream().map(NodeAddress::toString).toList());
    return ConfigFactory.parseMap(settings)
        .atPath("suvanto.cluster")
        .withFallback(ConfigFactory.parseString(PEKKO))
        .withFallback(ConfigFactory.defaultReference());
  }

  static OwnCluster check(Config config) {
    return new OwnCluster(ClusterSettings.ofOwnSystem(config), config);
  }

  static void until(Callable<Boolean> condition) {
    await().atMost(Duration.ofSeconds(30)).pollInterval(Duration.ofMillis(10)).until(condition);
  }

  ActorSystem system(Config config) {
    return own(check(config).start("suvanto", config));
  }

  ActorSystem own(ActorSystem system) {
    systems.add(system);
    return system;
  }

  Echo echo(Config config) {
    return echo(system(config), config);
  }

  Echo echo(ActorSystem system, Config config) {
    var stage = new PekkoStage(Adapter.toTyped(system), Optional.empty());
    stage.whenEnded().thenRun(stage::stop);
    var network = PekkoNetwork.of(system, stage, List.of(), config);
    Calls<Batch, Batch> calls =
        Calls.open(
            stage,
            network,
            Service.REPLICATION,
            BATCH,
            BATCH,
            (from, batch, back) -> back.complete(batch));
    var events = new CopyOnWriteArrayList<LinkEvent>();
    network.watch(events::add);
    network.start();
    return new Echo(system, network, calls, events);
  }

  static void kill(ActorSystem system) {
    system.terminate();
    system.getWhenTerminated().toCompletableFuture().join();
  }

  @Override
  public void close() {
    systems.forEach(ActorSystem::terminate);
    systems.forEach(Processes::kill);
  }
}
