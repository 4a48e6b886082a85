package dev.suvanto.actors.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.network.SimulatedNetwork;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.SeededScheduler;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Several nodes' catalogs on one seeded scheduler and a simulated network. Nodes are known by the
 * number in their address, which is not their id. Whatever else a node runs is started by {@link
 * #onLaunch}.
 */
public final class CatalogCluster {
  /** One address, its disk, and its present life. */
  public final class Host {
    public final NodeAddress address;
    public MemoryStorage storage;
    public Stage stage;
    public Network network;
    public RaftCatalog catalog;
    public String settings = "";
    public List<NodeAddress> seeds =
        IntStream.of(1, 2, 3).mapToObj(CatalogCluster::address).toList();
    public int maxDiskDelayMs;
    public boolean running;

    private Host(int number) {
      address = address(number);
      wipe();
    }

    /** Starts a life, and does not wait for it. */
    public Host launch(boolean found) {
      stage =
          scheduler.newStage(
              lane -> lane == Lane.DISK ? scheduler.random().nextInt(maxDiskDelayMs + 1) : 0);
      var config =
          ConfigFactory.parseString(
                  "suvanto.cluster.await-seeds = off\n"
                      + settings
                      + "\nsuvanto.cluster.found = "
                      + found)
              .withFallback(DEFAULTS);
      var others = seeds.stream().filter(seed -> !seed.equals(address)).toList();
      network = wires.join(stage, address, others, config);
      var folder = storage.folder(RaftCatalog.FOLDER);
      catalog =
          RaftCatalog.start(
              stage,
              folder,
              config,
              List.of(SimulatedCatalog.INTERNAL),
              List.of(),
              Optional.of(network));
      onLaunch.accept(this);
      network.start();
      running = true;
      return this;
    }

    public NodeSession start() {
      return await(launch(false).catalog.started());
    }

    public int id() {
      return await(catalog.started()).nodeId();
    }

    public CatalogState state() {
      return catalog.state();
    }

    public void kill() {
      running = false;
      await(stage.stop());
      storage.crash();
    }

    public void stopCleanly() {
      await(catalog.handOver());
      await(catalog.close());
      network.close();
      scheduler.settle();
      kill();
    }

    public void wipe() {
      storage = new MemoryStorage(new SplittableRandom(scheduler.random().nextLong()));
    }
  }

  private static final Config DEFAULTS = ConfigFactory.defaultReference();
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Duration STEP = Duration.ofMillis(10);

  public final SeededScheduler scheduler;
  public final SimulatedNetwork wires;
  public Consumer<Host> onLaunch = CatalogCluster::replicateAtOnce;
  private final Map<Integer, Host> hosts = new TreeMap<>();

  public CatalogCluster(long seed) {
    scheduler = new SeededScheduler(seed, 0);
    wires = new SimulatedNetwork(scheduler.clock(), seed);
  }

  /** Founds a cluster on node 1, lets the others join, and waits until it has its voters. */
  public CatalogCluster grow(int nodes) {
    for (int number = 1; number <= nodes; number++) {
      if (!host(number).running) {
        await(host(number).launch(number == 1).catalog.started());
      }
    }
    int odd = Math.min(Electorate.MAX_VOTERS, nodes - (1 - nodes % 2));
    until(
        "the voters are seated",
        () -> running().stream().allMatch(host -> voters(host).size() == odd));
    return this;
  }

  public Host host(int number) {
    return hosts.computeIfAbsent(number, Host::new);
  }

  public List<Host> running() {
    return hosts.values().stream().filter(host -> host.running).toList();
  }

  public static NodeAddress address(int number) {
    return new NodeAddress("127.0.0.1", 7000 + number);
  }

  public static List<Integer> voters(Host host) {
    return host.state().nodes().stream().filter(NodeInfo::voter).map(NodeInfo::id).toList();
  }

  /** Cuts a node off from all others, both ways. */
  public void isolate(Host host) {
    for (var other : hosts.values()) {
      wires.cut(host.address, other.address);
      wires.cut(other.address, host.address);
    }
  }

  /** Moves time on until the condition holds, and says how long that took. */
  public Duration until(String what, BooleanSupplier condition) {
    var waited = Duration.ZERO;
    scheduler.settle();
    for (; !condition.getAsBoolean(); waited = waited.plus(STEP)) {
      assertThat(waited)
          .as(() -> "the wait until " + what + ", with " + describe())
          .isLessThan(PATIENCE);
      scheduler.advance(STEP);
    }
    return waited;
  }

  private String describe() {
    var text = new StringBuilder();
    for (var host : running()) {
      text.append("\n%s at version %s:".formatted(host.address, host.state().version()));
      for (var node : host.state().nodes()) {
        text.append(" %s %s%s".formatted(node.id(), node.state(), node.voter() ? " voter," : ","));
      }
    }
    return text.toString();
  }

  /** Throws the {@link Fault} that the stage fails with. */
  public <T> T await(CompletionStage<T> result) {
    try {
      return scheduler.await(result);
    } catch (CompletionException e) {
      throw Fault.of(e);
    }
  }

  public void assertFails(CompletionStage<?> result, Fault.Kind kind, String... words) {
    var fault = catchThrowableOfType(Fault.class, () -> await(result));
    assertThat(fault).isNotNull().hasMessageContainingAll(words);
    assertThat(fault.kind()).as(fault.getMessage()).isEqualTo(kind);
  }

  /** Stands in for replication, as if every log were empty: a replica that is up is in sync. */
  private static void replicateAtOnce(Host host) {
    var catalog = host.catalog;
    var stage = host.stage;
    var busy = new boolean[1];
    var round = new AtomicReference<Runnable>();
    round.set(
        () -> {
          var state = catalog.state();
          int self = catalog.started().toCompletableFuture().join().nodeId();
          var changes = Replicas.catchingUp(state, self);
          if (!busy[0] && !changes.isEmpty()) {
            busy[0] = true;
            catalog
                .alterInSync(changes)
                .whenComplete(
                    (done, failure) ->
                        stage
                            .clock()
                            .schedule(
                                STEP,
                                () -> {
                                  busy[0] = false;
                                  round.get().run();
                                }));
          }
        });
    catalog.started().thenRun(() -> catalog.watch(state -> round.get().run()));
  }
}
