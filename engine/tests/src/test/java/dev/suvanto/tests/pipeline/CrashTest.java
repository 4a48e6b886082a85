package dev.suvanto.tests.pipeline;

import static dev.suvanto.tests.pipeline.Letters.store;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.Entry;
import dev.suvanto.Isolation;
import dev.suvanto.Start;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.Pipelines;
import dev.suvanto.streams.job.Job;
import dev.suvanto.streams.job.JobStatus;
import dev.suvanto.testkit.ClusterNode;
import dev.suvanto.testkit.SimulatedCluster;
import dev.suvanto.testkit.SimulatedEngine;
import dev.suvanto.testkit.TestEngine;
import dev.suvanto.testkit.TestPipeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Seeded runs with several partitions and injected faults, against batch computations. */
class CrashTest {
  private static final Config SMALL_FETCHES =
      ConfigFactory.parseString("suvanto.pipeline { fetch-size = 512, batch-size = 256 }");
  private static final int ROUNDS = 6;

  @ParameterizedTest
  @EnumSource
  void oneEngineIsExactThroughCrashes(Computation computation) {
    crashOneEngine(computation, computation.name().hashCode(), false);
  }

  @ParameterizedTest
  @EnumSource
  void aBoundedRunIsExactThroughCrashes(Computation computation) {
    crashOneEngine(computation, computation.name().hashCode(), true);
  }

  @ParameterizedTest
  @EnumSource(names = {"HOPPING", "OUTER_JOIN", "FOREIGN_KEY_JOIN"})
  void aClusterIsExactThroughFailoverAndRebalances(Computation computation) {
    troubleACluster(computation, computation.name().hashCode());
  }

  @Tag("soak")
  @ParameterizedTest
  @EnumSource
  void manySeeds(Computation computation) {
    for (long seed : LongStream.range(0, Long.getLong("seeds", 50)).toArray()) {
      long own = 100 * (seed + 1) + computation.name().hashCode();
      crashOneEngine(computation, own, seed % 2 == 1);
      troubleACluster(computation, own);
    }
  }

  @Test
  void aStandbyTakesOverAndAnyNodeCanTell() {
    try (var cluster = SimulatedCluster.start(3, 1)) {
      var pipeline = Computation.COUNT.pipeline().options(options -> options.standbys(1));
      cluster.nodes().forEach(node -> cluster.await(node.engine().run(pipeline).started()));
      var onlooker = cluster.addClient();
      cluster.advance(ofSeconds(2));
      var before = statusAt(onlooker, pipeline).tasks().get(4);
      assertThat(before.standbyNodes()).hasSize(1);

      cluster.nodes().stream()
          .filter(node -> node.id().orElseThrow() == before.node().orElseThrow())
          .forEach(ClusterNode::crash);
      cluster.advance(ofSeconds(30));

      var after = statusAt(onlooker, pipeline).tasks().get(4);
      assertThat(after.node()).isEqualTo(Optional.of(before.standbyNodes().get(0)));
      assertThat(after.state()).isEqualTo(JobStatus.State.RUNNING);
    }
  }

  @Test
  void anEditedPipelineReplacesTheOldOneOnOtherNodes() {
    try (var cluster = SimulatedCluster.start(3, 1)) {
      var in = Letters.text("in", 3);
      var old = Pipeline.named("test").from(in).groupByKey().count("n").to(Letters.COUNTS);
      var edited =
          Pipeline.named("test")
              .from(in)
              .filter((k, v) -> true)
              .groupByKey()
              .count("n")
              .to(Letters.COUNTS);
      var first = TestPipeline.start(cluster.node(0), old).send(in, "a", "x");

      var second = TestPipeline.start(cluster.node(1), edited).send(in, "a", "x");

      assertThatThrownBy(() -> cluster.await(first.job().done()))
          .hasMessageContaining("another version");
      assertThat(Letters.shown(second.read(Letters.COUNTS))).containsExactly("a=1", "a=2");
    }
  }

  private static JobStatus statusAt(ClusterNode node, Pipeline pipeline) {
    return node.await(Pipelines.of(node.engine()).status(pipeline.name()));
  }

  private static void crashOneEngine(Computation computation, long seed, boolean bounded) {
    try (var kit = SimulatedEngine.start(seed, SMALL_FETCHES)) {
      var random = new Random(seed);
      var sent = new Backlog(seed);
      store(kit, Backlog.TITLES, Backlog.titles());
      var pipeline = computation.pipeline().options(o -> bounded ? o.untilEnd() : o);
      for (int round = 0; bounded && round < ROUNDS; round++) {
        sent.round((topic, records) -> store(kit, topic, records));
      }
      for (int round = 0; round < ROUNDS; round++) {
        var moment = aBadMoment(kit, computation, random);
        kit.engine().run(pipeline);
        if (!bounded) {
          sent.round((topic, records) -> store(kit, topic, records));
        }
        moment.run();
        if (random.nextBoolean()) {
          kit.faults().powerCut();
        } else if (random.nextInt(3) > 0) {
          kit.faults().crash();
        }
        kit.faults().restart();
      }
      var job = kit.engine().run(pipeline);
      if (bounded) {
        kit.await(job.done());
      } else {
        closeWindows(kit, job, sent);
      }
      check(kit, job, computation, sent, seed);
    }
  }

  /** Completes when some more records are written to a topic, so in the midst of a transaction. */
  private static CompletionStage<Void> nextWrite(TestEngine kit, String topic, int records) {
    var reader = kit.engine().topic(TopicSpec.of(topic, Codec.bytes(), Codec.bytes())).reader();
    var watch = reader.isolation(Isolation.UNCOMMITTED).startAt(Start.newest());
    var written = new CompletableFuture<Void>();
    var left = new AtomicInteger(records);
    var subscription =
        watch.forEach(
            entry -> {
              if (left.decrementAndGet() == 0) {
                written.complete(null);
              }
            });
    kit.advance(ofMillis(10));
    return written.acceptEither(kit.after(ofSeconds(1)), any -> {}).thenRun(subscription::abandon);
  }

  /** A moment just after a task has written output or a checkpoint, or a few steps later. */
  private static Runnable aBadMoment(TestEngine kit, Computation computation, Random random) {
    boolean atOutput = random.nextInt(3) > 0;
    String progress = "pipeline." + computation.pipeline().name() + ".progress";
    boolean exists = kit.await(Pipelines.of(kit.engine()).list()).size() == 1;
    kit.await(kit.engine().topic(computation.output()).ready());
    var written =
        nextWrite(
            kit,
            atOutput || !exists ? computation.output().name() : progress,
            1 + random.nextInt(3));
    int requests = random.nextBoolean() ? 0 : random.nextInt(12);
    return () -> {
      kit.await(written);
      for (int i = 0; i < requests; i++) {
        kit.await(kit.engine().admin().listTopics());
      }
    };
  }

  private static void troubleACluster(Computation computation, long seed) {
    try (var cluster = SimulatedCluster.start(3, seed, SMALL_FETCHES)) {
      var random = new Random(seed);
      var sent = new Backlog(seed);
      var client = cluster.addClient();
      store(client, Backlog.TITLES, Backlog.titles());
      // A failover may hold up the records of one round, which would then be late with good reason.
      var pipeline = computation.pipeline().options(o -> o.standbys(1).idleAfter(ofSeconds(20)));
      var jobs = new ArrayList<Job>();
      Stream.of(0, 1, 2).forEach(i -> jobs.add(cluster.node(i).engine().run(pipeline)));
      cluster.delay(ofMillis(0), ofMillis(2));
      for (int round = 0; round < ROUNDS; round++) {
        cluster.await(
            CompletableFuture.allOf(
                jobs.stream()
                    .map(job -> job.caughtUp().toCompletableFuture())
                    .toArray(CompletableFuture<?>[]::new)));
        var moment = aBadMoment(client, computation, random);
        var sends = new ArrayList<CompletionStage<?>>();
        sent.round((topic, records) -> sends.add(client.engine().topic(topic).sendAll(records)));
        moment.run();
        int victim = random.nextInt(3);
        if (trouble(cluster, cluster.node(victim), jobs.get(victim), random.nextInt(5))) {
          jobs.set(victim, cluster.node(victim).engine().run(pipeline));
        }
        sends.forEach(cluster::await);
        cluster.awaitSettled();
      }
      closeWindows(client, jobs.get(0), sent);
      check(client, jobs.get(0), computation, sent, seed);
    }
  }

  /** Says whether the node's job has ended. */
  private static boolean trouble(SimulatedCluster cluster, ClusterNode node, Job job, int kind) {
    switch (kind) {
      case 0 -> node.crash();
      case 1 -> node.powerCut();
      case 2 -> cluster.await(job.stop());
      case 3 -> node.pause();
      default -> cluster.partition(node);
    }
    cluster.advance(ofSeconds(kind == 2 ? 1 : 15));
    cluster.heal();
    cluster.delay(ofMillis(0), ofMillis(2));
    return kind <= 2;
  }

  private static void closeWindows(TestEngine kit, Job job, Backlog sent) {
    store(kit, Backlog.LEFT, sent.last());
    store(kit, Backlog.RIGHT, sent.last());
    kit.await(job.caughtUp());
    kit.advance(job.options().idleDelay().multipliedBy(2).plusSeconds(1));
    kit.await(job.caughtUp());
  }

  private static void check(
      TestEngine kit, Job job, Computation computation, Backlog sent, long seed) {
    List<Entry<String, String>> output = new ArrayList<>();
    kit.await(
        kit.engine().topic(computation.output()).reader().stopAtEnd().forEach(output::add).done());
    assertThat(kit.await(job.status()).late()).as("late with seed %d", seed).isZero();
    assertThat(computation.result(output))
        .as("seed %d", seed)
        .containsExactlyElementsOf(computation.batch(sent).sorted().toList());
  }
}
