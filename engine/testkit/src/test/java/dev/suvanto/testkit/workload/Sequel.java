package dev.suvanto.testkit.workload;

import dev.suvanto.admin.Backup;
import dev.suvanto.testkit.SimulatedCluster;
import dev.suvanto.testkit.TestEngine;
import dev.suvanto.testkit.history.Checker;
import dev.suvanto.testkit.history.History;
import dev.suvanto.testkit.history.Rewind;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;

/** A workload's clients go on with a restored engine, and the checker judges both parts as one. */
public final class Sequel {
  private Sequel() {}

  public static void verify(
      Workload workload,
      History original,
      Backup backup,
      SimulatedCluster restored,
      String replay) {
    verify(
        workload, original, backup, restored.node(0), scene -> new Fleet(restored, scene), replay);
  }

  public static void verify(
      Workload workload, History original, Backup backup, TestEngine restored) {
    verify(
        workload,
        original,
        backup,
        restored,
        scene -> new LoneHost(restored, scene),
        "the same test");
  }

  private static void verify(
      Workload workload,
      History original,
      Backup backup,
      TestEngine first,
      Function<Scene, Site> site,
      String replay) {
    var history = Rewind.to(original, backup.taken(), positionsIn(first), first::now);
    var calm =
        new Workload(
            workload.seed() + 1,
            Duration.ofMillis(300),
            workload.topics(),
            workload.writers(),
            workload.transactionalWriters(),
            workload.transformers().stream()
                .map(each -> Transformer.of(each.from(), each.to()))
                .toList(),
            workload.consumers().stream().map(Sequel::steady).toList(),
            workload.tables(),
            List.of());
    new Run(calm, first, site, history).play();
    Checker.verify(Rewind.withJobsContinued(history), workload.seed(), replay);
  }

  /** With no late start and no fate, which would come in the middle of the audit. */
  private static Consumer steady(Consumer consumer) {
    return consumer
        .group()
        .map(group -> Consumer.member(consumer.topic(), group).commit(consumer.commit()))
        .orElseGet(() -> Consumer.reader(consumer.topic()));
  }

  private static Rewind.Positions positionsIn(TestEngine test) {
    var admin = test.engine().admin();
    var positions = new HashMap<List<?>, Long>();
    for (var group : test.await(admin.listGroups())) {
      for (var each : test.await(admin.describeGroup(group)).partitions()) {
        positions.put(List.of(group, each.topic(), each.index()), each.committedOffset().orElse(0));
      }
    }
    return (group, topic, index) -> positions.getOrDefault(List.of(group, topic, index), 0L);
  }
}
