package dev.suvanto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.admin.NodeDescription;
import dev.suvanto.admin.TopicDescription;
import dev.suvanto.codec.Codec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.pekko.Done;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.CoordinatedShutdown;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.MemberStatus;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What operators do to a cluster over its life, with real remoting on loopback and real files. */
@Tag("integration")
class ClusterLifeTest {
  private static final TopicSpec<Integer, Integer> COUNTS =
      TopicSpec.of("counts", Codec.int32(), Codec.int32()).partitions(3);
  private static final String FOUND = "suvanto.cluster.found = on\n";
  private static final String HOST =
      """
      pekko.loglevel = off
      pekko.stdout-loglevel = off
      pekko.actor.provider = cluster
      pekko.remote.artery.canonical.hostname = 127.0.0.1
      pekko.cluster { jmx.enabled = off, gossip-interval = 100ms, leader-actions-interval = 100ms }
      """;

  @TempDir Path folder;
  private final List<Integer> ports = new ArrayList<>();
  private final List<ActorSystem> systems = new ArrayList<>();
  private final List<Suvanto> engines = new ArrayList<>();

  @BeforeEach
  void choosePorts() throws IOException {
    while (ports.size() < 4) {
      try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        if (!ports.contains(socket.getLocalPort())) {
          ports.add(socket.getLocalPort());
        }
      }
    }
  }

  @AfterEach
  void stop() {
    engines.forEach(Suvanto::closeAsync);
    systems.forEach(ActorSystem::terminate);
    engines.forEach(Suvanto::close);
    systems.forEach(system -> join(system.getWhenTerminated()));
  }

  @Test
  void hostsHandOverAsTheyShutDownSoThatARollingRestartFailsNoWrite() {
    var hosts = new ArrayList<>(List.of(host(0, stored("0") + FOUND)));
    joinCluster(hosts.get(0), hosts.get(0));
    for (int node = 1; node < 3; node++) {
      hosts.add(joinCluster(host(node, stored("" + node)), hosts.get(0)));
    }
    var guest = joinCluster(host(3, "suvanto.cluster.stores = off"), hosts.get(0));
    var engine = Suvanto.get(guest);
    join(engine.topic(COUNTS).ready());
    var stop = new AtomicBoolean();
    var written =
        CompletableFuture.supplyAsync(
            () -> {
              int count = 0;
              for (; !stop.get(); count += 10) {
                send(engine, count, count + 10);
              }
              return count;
            },
            task -> new Thread(task, "writer").start());

    try {
      for (int node = 0; node < 3; node++) {
        int id = nodeAt(engine, node).id();
        until(() -> isOnThree(engine) && leaders(engine).contains(id));
        var whileLeaving = new CompletableFuture<List<Integer>>();
        CoordinatedShutdown.get(hosts.get(node))
            .addTask(
                CoordinatedShutdown.PhaseClusterShardingShutdownRegion(),
                "look",
                () ->
                    CompletableFuture.runAsync(() -> whileLeaving.complete(leaders(engine)))
                        .thenApply(seen -> Done.done()));
        shutDown(hosts.get(node));
        assertThat(join(whileLeaving)).doesNotContain(id).allMatch(leader -> leader > 0);
        joinCluster(host(node, stored("" + node)), guest);
      }
    } finally {
      stop.set(true);
    }

    int count = join(written);
    assertThat(readAll(engine)).isEqualTo(range(0, count));
  }

  @Test
  void aLoneNodeGrowsIntoAClusterThatKeepsItsRecordsAndOffsetsWithoutIt() {
    try (var lone = Suvanto.open(folder.resolve("0"))) {
      send(lone, 0, 100);
      assertThat(read(lone.topic(COUNTS).group("g"))).isEqualTo(range(0, 100));
      send(lone, 100, 150);
    }

    var first = open(0, "0", FOUND);
    var second = open(1, "1", "");
    var third = open(2, "2", "");
    join(second.ready());
    join(third.ready());
    until(() -> isOnThree(second));
    until(
        () ->
            join(second.admin().listNodes()).stream()
                .allMatch(node -> node.voter() && node.leaders() > 0));
    first.close();

    assertThat(readAll(third)).isEqualTo(range(0, 150));
    assertThat(read(second.topic(COUNTS).group("g"))).isEqualTo(range(100, 150));
  }

  @Test
  void aWipedFirstSeedFoundsNothingAndJoinsInItsOwnPlace() {
    var first = open(0, "0", FOUND);
    var second = open(1, "1", "");
    join(open(2, "2", "").ready());
    send(second, 0, 50);
    until(() -> isOnThree(second));
    first.close();

    var founder = open(0, "wiped", FOUND);
    assertThatThrownBy(() -> join(founder.ready())).hasMessageContaining("already belongs");
    founder.close();

    var joiner = open(0, "wiped", "");
    assertThat(readAll(joiner)).isEqualTo(range(0, 50));
    until(() -> isOnThree(joiner));
    assertThat(join(joiner.admin().listNodes())).hasSize(3);
  }

  @Test
  void aWipedHostThatStillSaysFoundHearsItsPekkoClusterOutFirst() {
    var first = host(0, stored("0") + FOUND);
    joinCluster(first, first);

    var wiped = host(1, stored("wiped") + FOUND);
    var engine = Suvanto.get(wiped);
    Cluster.get(wiped).join(Cluster.get(first).selfAddress());

    assertThatThrownBy(() -> join(engine.ready())).hasMessageContaining("already belongs");
  }

  @Test
  void anotherClustersDirectoryIsRefusedByAHostWithNoSeeds() {
    var stranger = host(1, stored("other") + FOUND);
    shutDown(joinCluster(stranger, stranger));
    var first = host(0, stored("0") + FOUND);
    joinCluster(first, first);

    var misplaced = host(2, stored("other"));
    var engine = Suvanto.get(misplaced);
    Cluster.get(misplaced).join(Cluster.get(first).selfAddress());

    assertThatThrownBy(() -> join(engine.ready())).hasMessageContaining("another cluster");
  }

  private Suvanto open(int node, String directory, String more) {
    var seeds = IntStream.range(0, 3).mapToObj(seed -> '"' + address(seed) + '"').toList();
    var settings =
        "suvanto.cluster { address = \"%s\", seeds = %s }\n".formatted(address(node), seeds);
    var engine =
        Suvanto.open(folder.resolve(directory), ConfigFactory.parseString(settings + more));
    engines.add(engine);
    return engine;
  }

  private ActorSystem host(int node, String settings) {
    var port = "pekko.remote.artery.canonical.port = " + ports.get(node) + "\n";
    var config = ConfigFactory.parseString(HOST + port + settings);
    var system = ActorSystem.create("shop", config.withFallback(ConfigFactory.load()));
    systems.add(system);
    return system;
  }

  private static ActorSystem joinCluster(ActorSystem host, ActorSystem seed) {
    var cluster = Cluster.get(host);
    cluster.joinSeedNodes(List.of(Cluster.get(seed).selfAddress()));
    join(Suvanto.get(host).ready());
    until(() -> cluster.selfMember().status().equals(MemberStatus.up()));
    return host;
  }

  private static void shutDown(ActorSystem host) {
    host.terminate();
    join(host.getWhenTerminated());
  }

  private String stored(String directory) {
    return "suvanto.directory = \"\"\"" + folder.resolve(directory) + "\"\"\"\n";
  }

  private String address(int node) {
    return "127.0.0.1:" + ports.get(node);
  }

  private NodeDescription nodeAt(Suvanto engine, int node) {
    return join(engine.admin().listNodes()).stream()
        .filter(each -> each.address().filter(address(node)::equals).isPresent())
        .findAny()
        .orElseThrow();
  }

  private static boolean isOnThree(Suvanto engine) {
    return join(engine.admin().listNodes()).stream().filter(NodeDescription::voter).count() == 3
        && partitions(engine).stream().allMatch(partition -> partition.inSync().size() == 3);
  }

  private static List<Integer> leaders(Suvanto engine) {
    return partitions(engine).stream().map(TopicDescription.Partition::leader).toList();
  }

  private static List<TopicDescription.Partition> partitions(Suvanto engine) {
    return join(engine.admin().describeTopic("counts")).partitions();
  }

  private static void send(Suvanto engine, int from, int to) {
    var topic = engine.topic(COUNTS);
    range(from, to).stream().map(n -> topic.send(n, n)).toList().forEach(ClusterLifeTest::join);
  }

  private static List<Integer> readAll(Suvanto engine) {
    return read(engine.topic(COUNTS).reader());
  }

  private static List<Integer> read(Reading<Integer, Integer, ?> reading) {
    var values = new CopyOnWriteArrayList<Integer>();
    join(
        reading
            .stopAtEnd()
            .forEach(entry -> values.add(Objects.requireNonNull(entry.value())))
            .done());
    return values.stream().sorted().toList();
  }

  private static List<Integer> range(int from, int to) {
    return IntStream.range(from, to).boxed().toList();
  }

  private static void until(Callable<Boolean> condition) {
    await().atMost(Duration.ofSeconds(60)).until(condition);
  }

  private static <T> T join(CompletionStage<T> stage) {
    return stage.toCompletableFuture().copy().orTimeout(60, TimeUnit.SECONDS).join();
  }
}
