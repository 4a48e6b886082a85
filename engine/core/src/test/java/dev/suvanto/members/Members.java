package dev.suvanto.members;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.GroupService;
import dev.suvanto.actors.journal.Coordinators;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.network.SimulatedNetwork;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.stage.SeededScheduler;
import dev.suvanto.engine.Engine;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;

/**
 * Four whole engines on one seeded thread. The first three store, and {@link #GUEST} only uses the
 * topics. Members are named by their place, which need not be their id in the catalog.
 */
final class Members {
  static final int GUEST = 3;
  static final List<Integer> STORING = List.of(0, 1, 2);
  static final List<Integer> ALL = List.of(0, 1, 2, GUEST);

  final SeededScheduler scheduler;
  final SimulatedNetwork network;
  private final String settings;
  private final List<MemoryStorage> disks = new ArrayList<>();
  private final Map<Integer, Engine> engines = new TreeMap<>();
  private final long[] pausedUntilMs = new long[ALL.size()];
  private final int[] ids = new int[ALL.size()];

  Members(long seed) {
    this(seed, "");
  }

  Members(long seed, String settings) {
    this.settings = settings;
    scheduler = new SeededScheduler(seed, 0);
    network = new SimulatedNetwork(scheduler.clock(), seed);
    for (int member : ALL) {
      disks.add(new MemoryStorage(new SplittableRandom(seed + member)));
      start(member);
      ids[member] = await(node(member).catalog().started()).nodeId();
    }
    // Until the third has its vote, the loss of a member leaves no majority.
    until(
        () ->
            await(on(0).admin().listNodes()).stream().filter(node -> node.voter()).count()
                == STORING.size());
    awaitInSync();
  }

  Suvanto on(int member) {
    return Objects.requireNonNull(engines.get(member));
  }

  Node node(int member) {
    return Objects.requireNonNull(engines.get(member)).context().node();
  }

  MemoryStorage disk(int member) {
    return disks.get(member);
  }

  void start(int member) {
    var config =
        ConfigFactory.parseString(
                "suvanto.cluster { found = %s, await-seeds = off, stores = %s }\n%s"
                    .formatted(member == 0 && ids[1] == 0, member != GUEST, settings))
            .withFallback(ConfigFactory.defaultReference());
    var stage = scheduler.newStage(lane -> Math.max(0, pausedUntilMs[member] - nowMs()));
    var seeds = STORING.stream().map(Members::address).toList();
    var links = network.join(stage, address(member), seeds, config);
    engines.put(
        member,
        Engine.start(stage, disk(member), config, Coordinators.direct(stage), Optional.of(links)));
    await(on(member).ready());
  }

  void crash(int member) {
    await(Objects.requireNonNull(engines.remove(member)).crash());
    disk(member).crash();
  }

  void stop(int member) {
    await(Objects.requireNonNull(engines.remove(member)).closeAsync());
  }

  void pause(int member, Duration duration) {
    pausedUntilMs[member] = nowMs() + duration.toMillis();
  }

  /** Nothing passes between these members and the others. */
  void isolate(Integer... side) {
    var inside = List.of(side);
    for (int member : inside) {
      ALL.stream().filter(other -> !inside.contains(other)).forEach(other -> sever(member, other));
    }
  }

  void sever(int one, int other) {
    cut(one, other);
    cut(other, one);
  }

  void cut(int from, int to) {
    network.cut(address(from), address(to));
  }

  /** By the newest catalog that any running member has; -1 if there is no leader. */
  int leaderOf(String topic, int partition) {
    int id = catalog().existingTopic(topic).partitions().get(partition).leader();
    return ALL.stream().filter(member -> ids[member] == id).findAny().orElse(-1);
  }

  int coordinatorOf(String group) {
    var journals = GroupService.INTERNAL_TOPIC;
    return leaderOf(journals.name(), Math.floorMod(group.hashCode(), journals.partitions()));
  }

  static int storingBeside(int member) {
    return (member + 1) % STORING.size();
  }

  void awaitInSync() {
    until(
        () ->
            catalog().topics().stream()
                .flatMap(topic -> topic.partitions().stream())
                .allMatch(info -> info.hasLeader() && info.inSync().size() == STORING.size()));
  }

  void until(BooleanSupplier condition) {
    long deadlineMs = nowMs() + Duration.ofMinutes(2).toMillis();
    scheduler.settle();
    while (!condition.getAsBoolean()) {
      assertThat(nowMs()).as("the time at which the condition still fails").isLessThan(deadlineMs);
      advanceMs(10);
    }
  }

  void advanceMs(long ms) {
    scheduler.advance(Duration.ofMillis(ms));
  }

  long nowMs() {
    return scheduler.clock().monotonicMs();
  }

  <T> T await(CompletionStage<T> stage) {
    try {
      return scheduler.await(stage);
    } catch (CompletionException e) {
      throw Fault.unwrap(e) instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Every value of a topic, as one member reads it. */
  <V> List<V> read(int member, TopicSpec<?, V> spec) {
    var values = new ArrayList<V>();
    await(
        on(member)
            .topic(spec)
            .reader()
            .stopAtEnd()
            .forEach(entry -> values.add(entry.value()))
            .done());
    return values;
  }

  private CatalogState catalog() {
    return engines.keySet().stream()
        .map(member -> node(member).catalog().state())
        .max(Comparator.comparingLong(CatalogState::version))
        .orElseThrow();
  }

  private static NodeAddress address(int member) {
    return new NodeAddress("127.0.0.1", 7_001 + member);
  }
}
