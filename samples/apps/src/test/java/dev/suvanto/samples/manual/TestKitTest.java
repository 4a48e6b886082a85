package dev.suvanto.samples.manual;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.testkit.SimulatedEngine;
import dev.suvanto.testkit.SuvantoExtension;
import dev.suvanto.testkit.TestEngine;
import dev.suvanto.testkit.history.Checker;
import dev.suvanto.testkit.history.History;
import dev.suvanto.testkit.workload.Consumer;
import dev.suvanto.testkit.workload.Incident;
import dev.suvanto.testkit.workload.Keys;
import dev.suvanto.testkit.workload.Rate;
import dev.suvanto.testkit.workload.Result;
import dev.suvanto.testkit.workload.Workload;
import dev.suvanto.testkit.workload.Writer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What {@code docs/testing.md} and {@code docs/simulation.md} quote. */
class TestKitTest {
  private static final TopicSpec<String, String> NOTES =
      TopicSpec.of("notes", Codec.utf8(), Codec.utf8());

  @RegisterExtension final SuvantoExtension suvanto = new SuvantoExtension();

  @Test
  void anotherNodeTakesOverFromOneThatIsCutOff() {
    var cluster = suvanto.cluster(3);
    cluster.await(cluster.node(0).engine().topic(NOTES).send("key", "before"));
    cluster.awaitSettled();

    var old = cluster.leaderOf("notes", 0).orElseThrow();
    cluster.partition(old);
    cluster.awaitUntil(() -> cluster.leaderOf("notes", 0).filter(node -> node != old).isPresent());

    cluster.heal();
    cluster.verifyReplicas();
  }

  @Test
  void aHistoryIsKeptByHand(TestEngine kit) {
    long seed = 1;
    var notes = kit.engine().topic(NOTES);

    var history = new History(kit::now);
    history.topic(NOTES);
    var write = history.write("producer", "notes", "key", false);
    kit.await(write.follow(notes.send("key", Long.toString(write.id()))));

    var reader = history.reader("audit", "notes");
    var all = notes.reader().stopAtEnd();
    kit.await(all.forEach(note -> reader.read(note, Long.parseLong(note.value()))).done());
    reader.caughtUp(0);
    history.finished();
    Checker.verify(history, seed, "mvn test -Dtest=TestKitTest");
  }

  @Test
  void aWorkloadOutlastsAPowerCut() {
    try (var kit = SimulatedEngine.start(42)) {
      var writer = Writer.to("notes").keys(Keys.zipf(1000, 1)).deletes(0.1);
      var audit = Consumer.member("notes", "audit");

      Result result =
          Workload.seeded(42)
              .lasting(ofSeconds(10))
              .topic(NOTES.partitions(4).compacted())
              .with(writer.rate(Rate.bursts(50, ofMillis(500))))
              .with(audit.slow(ofMillis(5)))
              .with(audit.joinsAt(ofSeconds(2)).crashesAt(ofSeconds(4)))
              .table("notes")
              .at(ofSeconds(6), Incident.powerCut(ofMillis(300)))
              .run(kit);

      assertThat(result.recordsPerSecond()).isPositive();
    }
  }
}
