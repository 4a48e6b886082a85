package dev.suvanto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.codec.Codec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Address;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.MemberStatus;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Engines in real Pekko Clusters, on loopback. */
class ClusterHostingTest {
  private static final TopicSpec<Integer, String> NOTES =
      TopicSpec.of("notes", Codec.int32(), Codec.utf8()).partitions(1);
  private static final String HOST =
      """
      pekko.loglevel = off
      pekko.stdout-loglevel = off
      pekko.actor.provider = cluster
      pekko.remote.artery.canonical { hostname = 127.0.0.1, port = 0 }
      pekko.cluster { jmx.enabled = off, gossip-interval = 100ms, leader-actions-interval = 100ms }
      pekko.cluster.configuration-compatibility-check.enforce-on-join = off
      """;

  @TempDir Path directory;
  private final List<ActorSystem> systems = new ArrayList<>();
  private final List<Suvanto> engines = new ArrayList<>();

  @AfterEach
  void stop() {
    engines.forEach(Suvanto::closeAsync);
    systems.forEach(ActorSystem::terminate);
    engines.forEach(Suvanto::close);
    systems.forEach(system -> join(system.getWhenTerminated()));
  }

  @Test
  void aMemberWithoutTheStorageRoleUsesTopicsAndNeedsNoDirectory() {
    var role = "suvanto.cluster.storage-role = data\n";
    var first =
        host(role + "pekko.cluster.roles = [data], suvanto.cluster.found = on\n" + stored());
    var second = host(role);
    var seed = Cluster.get(first).selfAddress();
    Cluster.get(first).join(seed);
    join(Suvanto.get(first).ready());
    Cluster.get(second).join(seed);

    var position = join(Suvanto.get(second).topic(NOTES).send(1, "a"));
    assertThat(join(Suvanto.get(first).table(NOTES).getAtLeast(1, position))).contains("a");

    second.terminate();
    assertThat(Suvanto.get(second).whenClosed()).succeedsWithin(Duration.ofSeconds(30));
  }

  @Test
  void aDownedEngineSaysWhyAndCanBeOpenedAgain() throws IOException {
    int port = freePort();
    var address = "address = \"127.0.0.1:" + port + "\"\n";
    var engine = open(address + "found = on");
    join(engine.topic(NOTES).send(1, "a"));
    var other = Cluster.get(host(""));
    var node = new Address("pekko", "suvanto", "127.0.0.1", port);
    other.joinSeedNodes(List.of(node));
    await()
        .atMost(Duration.ofSeconds(30))
        .until(() -> other.selfMember().status().equals(MemberStatus.up()));

    other.down(node);
    assertThatThrownBy(() -> join(engine.whenClosed()))
        .cause()
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("has downed this node");
    assertThat(join(open(address).topic(NOTES).send(1, "b")).offset()).isOne();
  }

  @Test
  void aHostThatOutlivesBeingDownedLosesOnlyItsEngine() {
    var system =
        host(
            "pekko.cluster.run-coordinated-shutdown-when-down = off, suvanto.cluster.found = on\n"
                + stored());
    var cluster = Cluster.get(system);
    cluster.join(cluster.selfAddress());
    var engine = Suvanto.get(system);
    join(engine.ready());
    cluster.down(cluster.selfAddress());
    assertThatThrownBy(() -> join(engine.whenClosed()))
        .hasMessageContaining("has downed this node");
    assertThat(system.getWhenTerminated()).isNotDone();
  }

  @Test
  void settingsThatWouldBeIgnoredAreRefusedBeforeAnythingIsTouched() {
    Map.of(
            "seeds = [\"127.0.0.1:7355\"]", "in no cluster",
            "stores = off", "nothing would keep its data",
            "tls.certificate = node.pem", "the engine is alone",
            "address = nowhere", "HOST:PORT",
            "address = \"127.0.0.1:7355\", stores = off, found = on", "cannot found")
        .forEach(
            (settings, words) ->
                assertThatThrownBy(() -> open(settings))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining(words));
    var system = host("suvanto.cluster.tls.key-store = node.p12\n" + stored());
    assertThatThrownBy(() -> Suvanto.get(system)).hasMessageContaining("pekko.remote.artery");
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void anEngineWithNoAddressOpensNoPortWhateverPekkoIsTold() throws IOException {
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var pekko = HOST + "pekko.remote.artery.canonical.port = " + taken.getLocalPort();
      var engine = Suvanto.open(directory, ConfigFactory.parseString(pekko));
      engines.add(engine);
      assertThat(join(engine.topic(NOTES).send(1, "a")).offset()).isZero();
    }
  }

  private Suvanto open(String cluster) {
    var engine =
        Suvanto.open(directory, ConfigFactory.parseString(cluster).atPath("suvanto.cluster"));
    engines.add(engine);
    return engine;
  }

  private String stored() {
    return "suvanto.directory = \"\"\"" + directory + "\"\"\"";
  }

  private ActorSystem host(String settings) {
    Config config = ConfigFactory.parseString(HOST + settings).withFallback(ConfigFactory.load());
    var system = ActorSystem.create("suvanto", config);
    systems.add(system);
    return system;
  }

  private static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private static <T> T join(CompletionStage<T> stage) {
    return stage.toCompletableFuture().copy().orTimeout(30, TimeUnit.SECONDS).join();
  }
}
