package dev.suvanto.testkit.workload;

import dev.suvanto.testkit.Faults;
import dev.suvanto.testkit.SimulatedFaults;
import dev.suvanto.testkit.SimulatedFaults.Death;
import java.time.Duration;
import java.util.function.Function;

/**
 * A fault, or an operator's action, for a workload's schedule. An immutable value. Incidents may
 * overlap; whatever is still going on when the load ends is healed. See {@link Faults}.
 */
public final class Incident {
  private final String description;
  private final Duration length;
  private final Function<Host, Runnable> beginning;

  private Incident(String description, Duration length, Function<Host, Runnable> beginning) {
    Require.notNegative("The length of an incident", length);
    this.description =
        length.isZero() ? description : description + " for " + length.toMillis() + " ms";
    this.length = length;
    this.beginning = beginning;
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

  /** Does nothing if the partition has stored no record yet. Damage does not heal. */
  public static Incident damage(String topic, int partition) {
    return moment("damage to " + topic + "-" + partition, host -> host.damage(topic, partition));
  }

  /** Asks for a compaction, and does not wait for it. */
  public static Incident compaction(String topic) {
    return moment("compaction of " + topic, host -> host.compact(topic));
  }

  /** For a simulated engine only: see {@link SimulatedFaults#slowDisk}. */
  public static Incident slowDisk(Duration longest, Duration length) {
    return new Incident(
        "disk that takes up to " + longest.toMillis() + " ms",
        length,
        host -> {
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
          host.simulated().stallingDisk(longest);
          return () -> host.simulated().stallingDisk(Duration.ZERO);
        });
  }

  /** For a simulated engine only: see {@link SimulatedFaults#busyProcessor}. */
  public static Incident busyProcessor(Duration longest, Duration length) {
    return new Incident(
        "hold-ups of up to " + longest.toMillis() + " ms",
        length,
        host -> {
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

  Duration length() {
    return length;
  }

  /** Begins it, and returns what ends it. */
  Runnable begin(Host host) {
    return beginning.apply(host);
  }

  @Override
  public String toString() {
    return description;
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
