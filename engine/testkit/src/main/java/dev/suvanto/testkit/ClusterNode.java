package dev.suvanto.testkit;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.journal.Coordinators;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.network.TappedNetwork;
import dev.suvanto.actors.replication.Message;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.engine.Engine;
import dev.suvanto.persistence.storage.Storage;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One machine of a {@link SimulatedCluster}, and the lives of the engine on it. Its clock is the
 * cluster's, so waiting on one node runs them all.
 */
public final class ClusterNode extends SimulatedLives {
  private final String name;
  private final NodeAddress address;
  private final boolean stores;
  private final SimulatedCluster.Shared shared;
  private final Set<PartitionId> damaged = new HashSet<>();
  private boolean founds;
  private boolean alone;
  private boolean wanted;
  private @Nullable NodeSession session;
  private @Nullable Throwable startFailure;

  /** What a node is on its first start. */
  enum Part {
    ALONE,
    FOUNDER,
    JOINER,
    CLIENT
  }

  ClusterNode(int index, Part part, SimulatedCluster.Shared shared, Consumer<Storage> fill) {
    super(shared.scheduler());
    this.shared = shared;
    name = "node" + index;
    address = new NodeAddress(name, 7000);
    stores = part != Part.CLIENT;
    alone = part == Part.ALONE;
    founds = alone || part == Part.FOUNDER;
    fill.accept(machine.storage());
    machine.start();
  }

  /** Whether it takes replicas. One that does not begins each life with an empty disk. */
  public boolean stores() {
    return stores;
  }

  /** The id that the {@link dev.suvanto.admin.Admin} knows it by, once this life is ready. */
  public OptionalInt id() {
    return session == null ? OptionalInt.empty() : OptionalInt.of(session.nodeId());
  }

  public boolean isPaused() {
    return machine.gate().isShut();
  }

  /** Why the last start failed, if it did. The node is then down. */
  public Optional<Throwable> startFailure() {
    return Optional.ofNullable(startFailure);
  }

  /** Closes the engine cleanly, handing over what it leads, and waits until it has stopped. */
  public void stop() {
    await(stopAsync());
  }

  /** Likewise, without waiting. It does not count as running from now on. */
  public CompletionStage<Void> stopAsync() {
    wanted = false;
    return machine.stop();
  }

  /** As {@code kill -9}. See {@link Faults#crash}. */
  public void crash() {
    wanted = false;
    machine.crash();
  }

  /** See {@link Faults#powerCut}. */
  public void powerCut() {
    wanted = false;
    machine.powerCut();
  }

  /** Kills the engine, and empties its disk. Its next life joins as a new node at this address. */
  public void wipe() {
    crash();
    machine.wipe();
    damaged.clear();
    founds = alone;
    shared.watch().count(ClusterEvent.NODE_WIPED);
  }

  /**
   * Begins a new life unless one is running, as soon as the last has stopped. Does not wait until
   * it is ready, which takes a majority: so start all the nodes, and then wait.
   */
  public void start() {
    wanted = true;
    engineStopped()
        .thenRun(
            () -> {
              if (wanted && machine.hasStopped()) {
                machine.start();
              }
            });
  }

  /** Stops it cleanly if it is running, starts it, and waits until it is ready. */
  public void restart() {
    machine.restart();
  }

  /** As {@code SIGSTOP}: it takes no step, and what is sent to it waits. Its clock runs on. */
  public void pause() {
    if (isRunning() && !isPaused()) {
      machine.gate().shut();
      shared.watch().count(ClusterEvent.NODE_PAUSED);
    }
  }

  public void resume() {
    machine.gate().open();
  }

  @Override
  public String toString() {
    return name;
  }

  NodeAddress address() {
    return address;
  }

  Optional<NodeSession> session() {
    return Optional.ofNullable(session).filter(known -> isRunning());
  }

  boolean isAlone() {
    return alone;
  }

  /** A lone node restarts as the founder of a cluster. */
  void found() {
    alone = false;
    shared.watch().count(ClusterEvent.GROWN_FROM_ONE);
    if (isRunning()) {
      stopAsync();
      start();
    }
  }

  boolean wasDamaged(PartitionId partition) {
    return damaged.contains(partition);
  }

  @Override
  void damaged(PartitionId partition) {
    damaged.add(partition);
    shared.watch().count(ClusterEvent.REPLICA_DAMAGED);
  }

  @Override
  Engine launch(Stage stage) {
    if (!stores) {
      machine.wipe();
    }
    var config =
        ConfigFactory.parseMap(
                Map.of("found", founds && !alone, "await-seeds", false, "stores", stores))
            .atPath("suvanto.cluster")
            .withFallback(shared.config());
    var network = alone ? Optional.<Network>empty() : Optional.of(connect(stage, config));
    var life =
        Engine.start(stage, machine.storage(config), config, Coordinators.direct(stage), network);
    session = null;
    startFailure = null;
    var catalog = life.context().node().catalog();
    catalog.watch(shared.watch()::saw);
    catalog
        .started()
        .whenComplete(
            (begun, failure) -> machine.outside().execute(() -> onStart(life, begun, failure)));
    return life;
  }

  private CompletionStage<Void> engineStopped() {
    return isRunning() ? CompletableFuture.completedStage(null) : machine.engine().whenStopped();
  }

  private void onStart(Engine life, @Nullable NodeSession begun, @Nullable Throwable failure) {
    if (isRunning() && life.equals(engine())) {
      session = begun;
      if (failure != null) {
        startFailure = Fault.unwrap(failure);
        machine.die(SimulatedFaults.Death.CRASH);
      }
    }
  }

  private Network connect(Stage stage, Config config) {
    var seeds = shared.addresses().stream().filter(other -> !other.equals(address)).toList();
    return new TappedNetwork(
        shared.network().join(stage, address, seeds, config),
        (message, delivery) -> {
          onMessage(message);
          delivery.run();
        });
  }

  private void onMessage(Object message) {
    if (message instanceof List<?> packet) {
      packet.forEach(this::onMessage);
    } else if (message instanceof Message.Diverged) {
      shared.watch().count(ClusterEvent.TRUNCATION);
    } else if (message instanceof Message.Image) {
      shared.watch().count(ClusterEvent.SNAPSHOT_SENT);
    }
  }
}
