package dev.suvanto.tests.cluster;

import static dev.suvanto.tests.cluster.Clients.NODES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.suvanto.testkit.history.Checker;
import dev.suvanto.testkit.history.History;
import dev.suvanto.testkit.history.Trouble;
import dev.suvanto.tests.cluster.LoadedNode.Order;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Three real JVMs under load meet one fault after another, must make progress after each, and leave
 * a history that the checker passes. The seed decides the faults, but not how threads interleave.
 */
class ThreeJvmsTest {
  private static final Pattern COUNTED =
      Pattern.compile("\\b(Sent|Acknowledged|Read|Asked|REFUSED|UNKNOWN)\\b");

  private enum Fault {
    KILL,
    PAUSE,
    /** Lasts until the node has been downed, and loses what was on its way. */
    LONG_PARTITION,
    /** Cuts what a node sends, what it is sent, or both. What was on its way arrives late. */
    PARTITION,
    WIPE,
    KILL_ALL
  }

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path scratch;

  private final long seed = Long.getLong("seed", 1);
  private final Random random = new Random(seed);
  private final Relays relays = new Relays();
  private final List<Machine> machines = new ArrayList<>();
  private final Map<Fault, Integer> struck = new EnumMap<>(Fault.class);

  @Test
  @Tag("integration")
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void everyFaultOnceLosesNothing() throws Exception {
    run(Duration.ZERO, Duration.ofSeconds(4), "integration");
  }

  @Test
  @Tag("soak")
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  void twentyMinutesOfFaultsLoseNothing() throws Exception {
    run(Duration.ofMinutes(20), Duration.ofSeconds(14), "soak");
  }

  @Test
  @Tag("integration")
  @Timeout(value = 5, unit = TimeUnit.MINUTES)
  void aNodeThatCannotHearTheCatalogsLeaderIsDownedAlone() throws Exception {
    startCluster();
    demand(Order.PROGRESS);

    cutUntilDowned(1, () -> relays.cut(0, 1));

    demand(Order.PROGRESS);
    assertThat(machines.get(0).timesDowned()).isZero();
    assertThat(machines.get(2).timesDowned()).isZero();
  }

  @AfterEach
  void endEverything() throws IOException {
    machines.forEach(Machine::close);
    relays.close();
  }

  private void run(Duration length, Duration longestFault, String profile) throws Exception {
    var files = new ArrayList<>(List.of(scratch.resolve("history")));
    try (var lines = Files.newBufferedWriter(files.get(0))) {
      var history = new History(InstantSource.system(), 0, lines);
      Clients.TOPICS.forEach(history::topic);
      history.trouble(Trouble.NETWORK); // Groups move while the cluster forms.
      startCluster();
      demand(Order.PROGRESS);
      history.healed();

      var start = Instant.now();
      var round = new ArrayList<Fault>();
      while (struck.size() < Fault.values().length || Instant.now().isBefore(start.plus(length))) {
        if (round.isEmpty()) {
          round.addAll(List.of(Fault.values()));
          Collections.shuffle(round, random);
        }
        var fault = round.remove(0);
        int victim = random.nextInt(NODES);
        long holdMs = random.nextLong(2000, longestFault.toMillis());
        System.out.printf("%s %s, node %d, %d ms%n", Instant.now(), fault, victim, holdMs);
        strike(fault, victim, holdMs, history);
        struck.merge(fault, 1, Integer::sum);
        demand(Order.PROGRESS);
        history.healed();
      }
      System.out.printf(
          "Faults in %d s: %s%n", Duration.between(start, Instant.now()).toSeconds(), struck);

      demand(Order.REST);
      machines.get(0).give(Order.AUDIT);
      machines.get(0).await(Order.AUDIT);
      history.finished();
    }
    machines.forEach(Machine::kill);
    machines.forEach(machine -> files.addAll(machine.histories()));
    System.out.printf(
        "Downed %d times. Events: %s%n",
        machines.stream().mapToLong(Machine::timesDowned).sum(), count(files));
    Checker.verify(
        History.read(files),
        seed,
        "mvn test -P%s -pl engine/tests -am -Dtest=ThreeJvmsTest -Dsurefire.failIfNoSpecifiedTests=false -Dseed=%d"
            .formatted(profile, seed));
  }

  /** Causes a fault, and takes it away again. */
  private void strike(Fault fault, int victim, long holdMs, History history) throws Exception {
    var machine = machines.get(victim);
    // To the others, a node that has died is a node that is cut off. A crash is recorded once it
    // is over, so that it excuses every call that it left open.
    history.trouble(Trouble.NETWORK);
    switch (fault) {
      case KILL, WIPE -> {
        machine.kill();
        history.trouble(Trouble.CRASH);
        if (fault == Fault.WIPE) {
          machine.wipe();
        }
        Thread.sleep(holdMs - 2000);
        machine.start();
      }
      case KILL_ALL -> {
        machines.forEach(Machine::kill);
        history.trouble(Trouble.CRASH);
        for (int i = 0; i < NODES; i++) {
          machines.get((victim + i) % NODES).start();
        }
      }
      case PAUSE -> {
        try (var unused = machine.pause()) {
          Thread.sleep(holdMs);
        }
      }
      case PARTITION -> {
        int ways = random.nextInt(3);
        isolate(victim, ways != 0, ways != 1);
        Thread.sleep(holdMs);
        relays.heal();
      }
      case LONG_PARTITION -> cutUntilDowned(victim, () -> isolate(victim, true, true));
    }
  }

  private void cutUntilDowned(int victim, Runnable cut) throws IOException {
    var machine = machines.get(victim);
    long before = machine.timesDowned();
    cut.run();
    await("the downing of node " + victim)
        .atMost(LoadedNode.PATIENCE)
        .pollInterval(Duration.ofMillis(500))
        .untilAsserted(() -> assertThat(machine.timesDowned()).isGreaterThan(before));
    relays.reset();
    relays.heal();
  }

  private void isolate(int victim, boolean outbound, boolean inbound) {
    for (int other = 0; other < NODES; other++) {
      if (outbound && other != victim) {
        relays.cut(victim, other);
      }
      if (inbound && other != victim) {
        relays.cut(other, victim);
      }
    }
  }

  private void demand(Order order) throws IOException {
    for (var machine : machines) {
      machine.give(order);
    }
    for (var machine : machines) {
      machine.await(order);
    }
  }

  private void startCluster() throws IOException {
    var held = new ArrayList<ServerSocket>();
    var addresses = new ArrayList<String>();
    for (int node = 0; node < NODES; node++) {
      held.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
      addresses.add("\"127.0.0.1:" + relays.open(node, held.get(node).getLocalPort()) + "\"");
    }
    for (int node = 0; node < NODES; node++) {
      var settings =
          """
          suvanto.cluster { address = %s, bind = "127.0.0.1:%d", seeds = %s, down-after = 5s }
          suvanto.group.session-timeout = 5s
          pekko.remote.artery.advanced.tcp.outbound-client-hostname = "%s"
          """
              .formatted(
                  addresses.get(node),
                  held.get(node).getLocalPort(),
                  addresses,
                  Relays.callingHost(node));
      held.get(node).close();
      machines.add(new Machine(node, scratch, settings, seed));
      machines.get(node).start();
    }
  }

  private static Map<String, Long> count(List<Path> files) throws IOException {
    var counts = new TreeMap<String, Long>();
    for (var file : files) {
      COUNTED
          .matcher(Files.readString(file))
          .results()
          .forEach(found -> counts.merge(found.group(), 1L, Long::sum));
    }
    return counts;
  }
}
