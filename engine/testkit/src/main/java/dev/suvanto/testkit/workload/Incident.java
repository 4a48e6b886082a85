package dev.suvanto.testkit.workload;

import dev.suvanto.TopicPartition;
import dev.suvanto.TopicSpec;
import dev.suvanto.testkit.Faults;
import dev.suvanto.testkit.SimulatedFaults;
import dev.suvanto.testkit.SimulatedFaults.Death;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A fault, or an operator's action, for a workload's schedule. An immutable value. Incidents may
 * overlap; whatever is still going on when the load ends is healed. See {@link Faults}.
 *
 * <p>In a cluster it strikes a node that the seed picks, unless it is aimed. A wipe, damage or
 * drain is left out if at its time it could cost the last copy of something.
 */
public final class Incident {
  /** Which of a node's messages are lost. */
  public enum Way {
    OUT,
    IN,
    TO_ONE_PEER
  }

  private final String description;
  private final Duration length;
  private final Function<Host, Runnable> beginning;
  private final Optional<TopicPartition> subject;

  private Incident(String description, Duration length, Function<Host, Runnable> beginning) {
    this(description, length, beginning, Optional.empty());
  }

  private Incident(
      String description,
      Duration length,
      Function<Host, Runnable> beginning,
      Optional<TopicPartition> subject) {
    Require.notNegative("The length of an incident", length);
    this.description = description;
    this.length = length;
    this.beginning = beginning;
    this.subject = subject;
  }

  /** Kills the engine, and restarts it this much later. */
  public static Incident crash(Duration down) {
    return new Incident("crash, down", down, host -> host.kill(Death.CRASH));
  }

  /** Cuts the power, and restarts the engine this much later. */
  public static Incident powerCut(Duration down) {
    return new Incident("power cut, down", down, host -> host.kill(Death.POWER_CUT));
  }

  /** Closes the engine cleanly, and starts it again. */
  public static Incident restart() {
    return moment("restart", Host::restart);
  }

  public static Incident fullDisk(Duration length) {
    return new Incident("full disk", length, Host::fillDisk);
  }

  /** An engine that they keep from starting is started again until it works. */
  public static Incident failedForces(int count) {
    Require.within("The number of failed forces", count, 1, Integer.MAX_VALUE);
    return moment(count + " failed forces", host -> host.failForces(count));
  }

  /** Does nothing if the partition has stored no record yet. A lone node cannot heal it. */
  public static Incident damage(String topic, int partition) {
    return moment("damage to " + topic + "-" + partition, host -> host.damage(topic, partition))
        .needing(topic, partition);
  }

  /** Asks for a compaction, and does not wait for it. */
  public static Incident compaction(String topic) {
    return moment("compaction of " + topic, host -> host.compact(topic)).needing(topic, 0);
  }

  private Incident needing(String topic, int partition) {
    return new Incident(
        description, length, beginning, Optional.of(new TopicPartition(topic, partition)));
  }

  /** One that misses would leave the run passing without it. */
  void requireSubjectAmong(List<TopicSpec<String, byte[]>> topics) {
    subject.ifPresent(
        wanted -> {
          var spec =
              topics.stream()
                  .filter(each -> each.name().equals(wanted.topic()))
                  .findAny()
                  .orElseThrow(
                      () ->
                          new IllegalArgumentException(
                              "The "
                                  + description
                                  + " names no topic of the workload. Add it with topic(spec)."));
          Require.within(
              "The partition of the " + description,
              wanted.partition(),
              0,
              spec.partitionCount().orElse(1) - 1);
        });
  }

  /** For a simulated engine only: see {@link SimulatedFaults#slowDisk}. */
  public static Incident slowDisk(Duration longest, Duration length) {
    return new Incident(
        "disk that takes up to " + longest.toMillis() + " ms",
        length,
        host -> {
          host.slowDown(longest);
          host.simulated().slowDisk(longest);
          return () -> host.simulated().slowDisk(Duration.ZERO);
        });
  }

  /** For a simulated engine only: see {@link SimulatedFaults#stallingDisk}. */
  public static Incident stallingDisk(Duration longest, Duration length) {
    return new Incident(
        "disk that stalls for up to " + longest.toMillis() + " ms",
        length,
        host -> {
          host.slowDown(longest);
          host.simulated().stallingDisk(longest);
          return () -> host.simulated().stallingDisk(Duration.ZERO);
        });
  }

  /** For a simulated engine with a cold directory: see {@link SimulatedFaults#coldDisk}. */
  public static Incident coldDisk(SimulatedFaults.ColdDisk state, Duration length) {
    return new Incident(
        state + " cold disk",
        length,
        host -> {
          host.simulated().coldDisk(state);
          return () -> host.simulated().coldDisk(SimulatedFaults.ColdDisk.SOUND);
        });
  }

  /** For a simulated engine only: see {@link SimulatedFaults#busyProcessor}. */
  public static Incident busyProcessor(Duration longest, Duration length) {
    return new Incident(
        "hold-ups of up to " + longest.toMillis() + " ms",
        length,
        host -> {
          host.slowDown(longest);
          host.simulated().busyProcessor(longest);
          return () -> host.simulated().busyProcessor(Duration.ZERO);
        });
  }

  /**
   * For a simulated engine only: it dies inside the storage step that follows this many more, or
   * else when the time is up, and is restarted then. Let this overlap another incident's restart to
   * hit a shutdown or a recovery.
   */
  public static Incident deathAfter(int storageSteps, Death death, Duration length) {
    Require.within("The number of storage steps", storageSteps, 0, Integer.MAX_VALUE);
    return new Incident(
        death + " after " + storageSteps + " storage steps, armed",
        length,
        host -> host.doom(storageSteps, death));
  }

  /**
   * For a cluster, as are all that follow: closes a node cleanly, and starts it this much later.
   */
  public static Incident stop(Duration down) {
    return onNode("clean stop, down", down, NodeHost::stop);
  }

  /** Kills a node and empties its disk. It joins anew this much later. */
  public static Incident wipe(Duration down) {
    return onNode("wiped disk, down", down, NodeHost::wipe);
  }

  public static Incident pause(Duration length) {
    return onNode("pause", length, NodeHost::pause);
  }

  /** Cuts this many nodes off from the rest: the one that is struck, and those after it. */
  public static Incident partition(int nodes, Duration length) {
    Require.within("The number of nodes to cut off", nodes, 1, Integer.MAX_VALUE);
    return onNode(nodes + " cut off", length, host -> host.fleet.partition(host, nodes));
  }

  public static Incident cutOneWay(Way way, Duration length) {
    return onNode("messages " + way + " lost", length, host -> host.fleet.cutOneWay(host, way));
  }

  /** Delays each datagram between any nodes by up to {@code longest}. */
  public static Incident delay(Duration longest, Duration length) {
    Require.notNegative("A delay", longest);
    return onNode(
        "network that takes up to " + longest.toMillis() + " ms",
        length,
        host -> host.fleet.delay(longest));
  }

  /** Loses this share of the datagrams between any nodes. */
  public static Incident loss(double share, Duration length) {
    return onNode("loss of " + share + " of the datagrams", length, host -> host.fleet.lose(share));
  }

  /** Drains a node, and then lets it have replicas again. Either request may fail. */
  public static Incident drain(Duration length) {
    return onNode("drain", length, host -> host.fleet.drain(host));
  }

  /** Adds a storage node. A lone node restarts to found the cluster. */
  public static Incident newNode() {
    return moment("new node", host -> host.inCluster().fleet.addNode());
  }

  /** Restarts each node in turn, whenever the cluster has settled. */
  public static Incident rollingRestart() {
    return moment("rolling restart", host -> host.inCluster().fleet.restartInTurn());
  }

  /** The same, aimed at whichever node leads a partition at that time, if one does. */
  public Incident atLeaderOf(String topic, int partition) {
    return onNode(
        "at the leader of " + topic + "-" + partition + ": " + description,
        length,
        host -> begin(host.fleet.leaderOf(topic, partition).orElse(host)));
  }

  /** The same on every node at once. */
  public Incident everywhere() {
    return onNode(
        "everywhere: " + description,
        length,
        host -> Fleet.all(List.copyOf(host.fleet.hosts()).stream().map(this::begin).toList()));
  }

  Duration length() {
    return length;
  }

  /** Begins it, and returns what ends it. */
  Runnable begin(Host host) {
    return beginning.apply(host);
  }

  @Override
  public String toString() {
    return length.isZero() ? description : description + " for " + length.toMillis() + " ms";
  }

  private static Incident onNode(
      String description, Duration length, Function<NodeHost, Runnable> beginning) {
    return new Incident(description, length, host -> beginning.apply(host.inCluster()));
  }

  private static Incident moment(String description, java.util.function.Consumer<Host> action) {
    return new Incident(
        description,
        Duration.ZERO,
        host -> {
          action.accept(host);
          return () -> {};
        });
  }
}
