package dev.suvanto.actors.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.fault.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** The catalog under loss, partitions, crashes and wipes, while it grows from one node to five. */
class ClusterChaosTest {
  private static final int NODES = 5;

  private final Map<Long, Integer> statesSeen = new HashMap<>();
  private final Map<String, NodeSession> leaders = new HashMap<>();
  private final List<String> violations = new ArrayList<>();
  private final Set<String> created = new TreeSet<>();
  private final Set<String> refused = new TreeSet<>();
  private final Set<Long> producerIds = new TreeSet<>();
  private final List<String> trace = new ArrayList<>();

  @Property(tries = 20, seed = "1")
  void nothingAcknowledgedIsLostAndAllAgree(@ForAll long seed) {
    run(seed);
  }

  @Test
  void equalSeedsGiveEqualRuns() {
    run(7);
    var again = new ClusterChaosTest();
    again.run(7);

    assertThat(again.trace).isNotEmpty().isEqualTo(trace);
  }

  private void run(long seed) {
    List.of(created, refused, producerIds, violations, trace).forEach(Collection::clear);
    statesSeen.clear();
    leaders.clear();
    var cluster = new CatalogCluster(seed);
    cluster.onLaunch =
        cluster.onLaunch.andThen(host -> host.catalog.watch(state -> saw(host, state)));
    cluster.grow(1);
    var random = new SplittableRandom(seed);
    // Half of the runs pass the first snapshot while they are in trouble.
    for (int shape = random.nextBoolean() ? 0 : random.nextInt(850, 1_000); shape > 0; shape--) {
      cluster.await(cluster.host(1).catalog.registerShape(shape, "x"));
    }
    for (int step = 0; step < 80; step++) {
      trouble(cluster, random, 1 + random.nextInt(Math.min(NODES, 2 + step / 8)));
      for (var host : cluster.running()) {
        call(host, "t" + step + "-" + host.address.port(), random);
      }
      cluster.scheduler.advance(
          Duration.ofMillis(random.nextInt(random.nextBoolean() ? 30 : 2_000)));
    }
    heal(cluster);

    assertThat(violations).isEmpty();
    for (var host : cluster.running()) {
      var names = host.state().topics().stream().map(TopicInfo::name).collect(Collectors.toSet());
      assertThat(names).containsAll(created).noneMatch(refused::contains);
    }
  }

  private void heal(CatalogCluster cluster) {
    cluster.wires.heal();
    for (int number = 1; number <= NODES; number++) {
      var host = cluster.host(number);
      host.storage.failForces(0);
      if (!host.running
          || host.catalog.started().toCompletableFuture().isCompletedExceptionally()) {
        restart(host);
      }
    }
    cluster.running().forEach(CatalogCluster.Host::id);
    cluster.until("the cluster is whole", () -> isWhole(cluster));
    var last = cluster.host(1).catalog.createTopic("healed-" + created.size(), 1, Map.of());
    created.add(cluster.await(last).name());
    cluster.running().forEach(host -> cluster.await(host.catalog.sync()));
  }

  private static void restart(CatalogCluster.Host host) {
    if (host.running) {
      host.kill();
    }
    host.launch(false);
  }

  private static boolean isWhole(CatalogCluster cluster) {
    return cluster.running().size() == NODES
        && cluster.running().stream()
            .map(CatalogCluster.Host::state)
            .allMatch(
                state ->
                    state.version() == cluster.host(1).state().version()
                        && state.nodes().size() == NODES
                        && state.nodes().stream().allMatch(node -> node.up() && node.voter())
                        && state.topics().stream()
                            .flatMap(topic -> topic.partitions().stream())
                            .allMatch(at -> at.inSync().size() == 3 && at.replicas().size() == 3));
  }

  private void trouble(CatalogCluster cluster, SplittableRandom random, int number) {
    var host = cluster.host(number);
    if (!host.running) {
      host.launch(false);
      return;
    }
    switch (random.nextInt(14)) {
      case 0 -> host.kill();
      case 1 -> {
        host.kill();
        host.storage.powerCut();
      }
      case 2 -> {
        host.maxDiskDelayMs = random.nextBoolean() ? 0 : 5;
        restart(host);
      }
      case 3 -> host.stopCleanly();
      case 4 -> cluster.isolate(host);
      case 5 -> cluster.wires.cut(host.address, CatalogCluster.address(1 + random.nextInt(NODES)));
      case 6 -> cluster.wires.lose(random.nextDouble(0.2));
      case 7 -> cluster.wires.delay(Duration.ZERO, Duration.ofMillis(1 + random.nextInt(100)));
      case 8 -> host.storage.failForces(1);
      case 9 -> {
        // One lost disk at a time is what three replicas promise to survive.
        if (random.nextBoolean() && number == NODES) {
          heal(cluster);
          var victim = cluster.host(1 + random.nextInt(NODES));
          victim.kill();
          victim.wipe();
        }
      }
      default -> cluster.wires.heal();
    }
  }

  private void call(CatalogCluster.Host host, String name, SplittableRandom random) {
    var catalog = host.catalog;
    switch (random.nextInt(6)) {
      case 0 ->
          catalog
              .createTopic(name, 1, Map.of())
              .whenComplete(
                  (topic, failure) -> {
                    var kind = failure == null ? null : Fault.of(failure).kind();
                    trace.add(name + " " + kind + " " + catalog.state().version());
                    if (kind == null) {
                      created.add(name);
                      check(catalog.state().topic(name).isPresent(), name + " is not shown");
                    } else if (kind != Fault.Kind.OUTCOME_UNKNOWN) {
                      refused.add(name);
                    }
                  });
      case 1 ->
          catalog
              .newProducerId()
              .thenAccept(id -> check(producerIds.add(id), "id " + id + " twice"));
      case 2 -> {
        var before = List.copyOf(created);
        catalog
            .sync()
            .thenRun(
                () ->
                    before.forEach(
                        topic ->
                            check(
                                catalog.state().topic(topic).isPresent(),
                                "a sync missed " + topic)));
      }
      default -> {}
    }
  }

  private void saw(CatalogCluster.Host host, CatalogState state) {
    int hash =
        Objects.hash(
            state.nodes().toString(),
            List.copyOf(state.topics()),
            state.shapes().size(),
            state.nextProducerId());
    check(
        statesSeen.computeIfAbsent(state.version(), version -> hash) == hash,
        "two states are version " + state.version());
    check(CatalogCluster.voters(host).size() <= Electorate.MAX_VOTERS, "too many voters");
    for (var topic : state.topics()) {
      for (var id : topic.partitionIds()) {
        var partition = topic.partitions().get(id.index());
        if (partition.hasLeader()) {
          var leader = state.node(partition.leader()).orElseThrow().session();
          var epoch = id + "@" + partition.leaderEpoch();
          check(leaders.computeIfAbsent(epoch, key -> leader).equals(leader), "two lead " + epoch);
        }
      }
    }
  }

  private void check(boolean holds, String violation) {
    if (!holds) {
      violations.add(violation);
    }
  }
}
