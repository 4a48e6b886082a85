package dev.suvanto.testkit.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.TopicSpec;
import dev.suvanto.admin.Backup;
import dev.suvanto.admin.Backups;
import dev.suvanto.codec.Codec;
import dev.suvanto.testkit.RealEngine;
import dev.suvanto.testkit.SimulatedCluster;
import dev.suvanto.testkit.workload.Consumer;
import dev.suvanto.testkit.workload.Incident;
import dev.suvanto.testkit.workload.Keys;
import dev.suvanto.testkit.workload.Rate;
import dev.suvanto.testkit.workload.Sequel;
import dev.suvanto.testkit.workload.TransactionalWriter;
import dev.suvanto.testkit.workload.Transformer;
import dev.suvanto.testkit.workload.Workload;
import dev.suvanto.testkit.workload.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Backups are taken one after another, from any node, while a seed's workload runs and meets its
 * faults. Each is restored, grown to the original's size, given to the same clients and checked.
 * {@code -Dseed=N -Dseeds=M} runs others.
 */
class BackupSimulationTest {
  private static final int LENGTH_MS = 4000;
  private static final int RESTORES = 2;

  private static final Pattern EXPECTED =
      Pattern.compile("another backup|engine (is|has been) closed|engine stopped");

  @TempDir Path backups;

  private final List<Backup> taken = new ArrayList<>();
  private final List<String> faults = new ArrayList<>();

  static LongStream seeds() {
    long first = Long.getLong("seed", 1);
    return LongStream.range(first, first + Long.getLong("seeds", 4));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void ofOneNode(long seed) {
    backUpAndRestore(1, seed);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void ofThreeNodes(long seed) {
    backUpAndRestore(3, seed);
  }

  @Test
  void onRealFiles() {
    var table = TopicSpec.of("table", Codec.utf8(), Codec.bytes()).partitions(2).compacted();
    var workload =
        Workload.seeded(1)
            .lasting(Duration.ofMillis(1500))
            .topic(table.setting("segment.bytes", "5000"))
            .topic(TopicSpec.of("ledger", Codec.utf8(), Codec.bytes()).partitions(2))
            .topic(TopicSpec.of("out", Codec.utf8(), Codec.bytes()))
            .with(Writer.to("table").keys(Keys.uniform(20)).rate(Rate.steady(200)).deletes(0.1))
            .with(
                TransactionalWriter.of("x", "table", "ledger")
                    .rate(Rate.steady(20))
                    .staysOpen(Duration.ofMillis(100))
                    .aborts(0.2))
            .with(Transformer.of("ledger", "out"))
            .with(Consumer.member("table", "g"))
            .table("table")
            .at(Duration.ofMillis(700), Incident.compaction("table"));
    try (var real = RealEngine.start()) {
      var admin = real.engine().admin();
      var second =
          real.after(Duration.ofMillis(500))
              .thenCompose(due -> admin.backup(backups))
              .thenCompose(first -> real.after(Duration.ofMillis(500)))
              .thenCompose(due -> admin.backup(backups));
      var history = workload.run(real).history();
      var backup = real.await(second);

      assertThat(real.restore(backups)).isEqualTo(backup);

      assertThat(backup.copiedBytes()).isPositive().isLessThan(backup.sizeBytes());
      Sequel.verify(workload, history, backup, real);
    }
  }

  private void backUpAndRestore(int nodes, long seed) {
    var dice = new Dice(~seed);
    var settings = Scenario.settings(dice);
    settings.put("backup.piece-size", dice.scale(2000, 200_000) + "B");
    var scenario = new Scenario(dice.seed(), settings, workload(nodes, seed, dice));
    var workload = scenario.workload();
    try (var cluster = SimulatedCluster.start(nodes, scenario.engineSeed(), scenario.config())) {
      backUpUntil(cluster.now().plusMillis(LENGTH_MS - 500), cluster, dice);
      var history = workload.run(cluster).history();

      assertThat(faults).isEmpty();
      assertThat(taken).isNotEmpty();
      assertThat(Backups.verify(backups).damages()).isEmpty();
      for (int i = 0; i < RESTORES; i++) {
        var backup = dice.oneOf(taken);
        try (var restored =
            SimulatedCluster.restore(backups, backup.number(), dice.seed(), scenario.config())) {
          while (restored.nodes().size() < (i == 0 ? 1 : nodes)) {
            restored.addNode();
          }
          restored.awaitSettled();
          var replay = "BackupSimulationTest -Dseed=" + seed + " -Dseeds=1, at " + backup;
          Sequel.verify(workload, history, backup, restored, replay);
        }
      }
    }
  }

  private static Workload workload(int nodes, long seed, Dice dice) {
    var traffic = Scenario.traffic(seed, LENGTH_MS, dice, spec -> spec);
    var length = Duration.ofMillis(LENGTH_MS);
    var workload =
        (traffic.transactionalWriters().isEmpty() && traffic.transformers().isEmpty()
                ? TransactionalTraffic.addTo(traffic, dice, spec -> spec)
                : traffic)
            .at(Duration.ZERO, Incident.slowDisk(dice.ms(2, 20), length).everywhere())
            .at(
                dice.ms(1500, 3000),
                dice.oneIn(2)
                    ? Incident.crash(dice.ms(100, 500))
                    : Incident.powerCut(dice.ms(100, 500)));
    return nodes == 1
        ? workload
        : workload.at(Duration.ZERO, Incident.delay(dice.ms(2, 30), length));
  }

  private void backUpUntil(Instant end, SimulatedCluster cluster, Dice dice) {
    var node = dice.oneOf(cluster.nodes());
    var unused =
        node.after(dice.ms(50, 400))
            .thenRun(
                () -> {
                  var begun = cluster.now();
                  if (begun.isAfter(end)) {
                    return;
                  }
                  node.engine()
                      .admin()
                      .backup(backups)
                      .whenComplete((backup, failure) -> note(begun, end, backup, failure));
                  backUpUntil(end, cluster, dice);
                });
  }

  private void note(Instant begun, Instant end, Backup backup, Throwable failure) {
    if (failure != null) {
      // The last backup may still be under way, or the node may be down.
      if (!EXPECTED.matcher(failure.toString()).find()) {
        faults.add(failure.toString());
      }
    } else if (backup.taken().isBefore(begun)) {
      faults.add(backup + " shows a moment before " + begun);
    } else if (backup.taken().isBefore(end.plusMillis(500))) {
      taken.add(backup);
    }
  }
}
