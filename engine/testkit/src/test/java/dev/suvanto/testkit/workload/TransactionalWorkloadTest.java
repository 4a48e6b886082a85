package dev.suvanto.testkit.workload;

import static dev.suvanto.testkit.workload.Occurrence.TRANSACTION_ABORTED;
import static dev.suvanto.testkit.workload.Occurrence.TRANSACTION_COMMITTED;
import static dev.suvanto.testkit.workload.Occurrence.TRANSACTOR_FENCED;
import static dev.suvanto.testkit.workload.Occurrence.TRANSFORMED;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.RefusedException;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.testkit.RealEngine;
import dev.suvanto.testkit.SimulatedEngine;
import org.junit.jupiter.api.Test;

class TransactionalWorkloadTest {
  private static final TopicSpec<String, byte[]> IN =
      TopicSpec.of("in", Codec.utf8(), Codec.bytes());
  private static final Workload TOPICS =
      Workload.seeded(7)
          .lasting(ofSeconds(2))
          .topic(IN)
          .topic(TopicSpec.of("out", Codec.utf8(), Codec.bytes()).partitions(2));

  private final SimulatedEngine test = SimulatedEngine.start(1);

  @Test
  void aWriterThatNothingDisturbsCommitsAllAndOnceMoreForTheAudit() {
    var result = TOPICS.with(TransactionalWriter.of("id", "in", "out")).run(test);

    assertThat(result.count(TRANSACTION_COMMITTED)).isEqualTo(21);
    assertThat(result.count(TRANSACTION_ABORTED)).isZero();
  }

  @Test
  void twoWritersWithOneIdTakeItFromEachOther() {
    var writer = TransactionalWriter.of("id", "in");

    var result = TOPICS.with(writer).with(writer).run(test);

    assertThat(result.count(TRANSACTOR_FENCED)).isGreaterThan(10);
    assertThat(result.count(TRANSACTION_COMMITTED)).isGreaterThan(10);
  }

  @Test
  void aFencedTransactorRefusesAtOnceAndSoLeavesNothingUnansweredInACrash() {
    var topic = test.engine().topic(IN);
    var zombie = test.engine().transactor("id");
    test.await(zombie.ready());
    test.await(test.engine().transactor("id").ready());
    assertThatThrownBy(() -> test.await(zombie.transact(tx -> tx.send(topic, "k", new byte[1]))))
        .isInstanceOf(RefusedException.class);

    var sent = zombie.begin().send(topic, "k", new byte[1]);

    assertThat(sent.toCompletableFuture()).isCompletedExceptionally();
  }

  @Test
  void aTransformerGetsThroughABacklogLargerThanTheSendBuffer() {
    var small =
        SimulatedEngine.start(1, ConfigFactory.parseString("suvanto.producer.buffer-size = 16k"));

    var result =
        TOPICS
            .with(Writer.to("in").rate(Rate.steady(500)))
            .with(Transformer.of("in", "out").joinsAt(ofSeconds(2)))
            .run(small);

    assertThat(result.count(TRANSFORMED)).isGreaterThan(1_000);
  }

  @Test
  void theRealEngineKeepsThePromisesThroughAPowerCut() {
    try (var real = RealEngine.start()) {
      var result =
          TOPICS
              .with(TransactionalWriter.of("id", "in").aborts(0.3).staysOpen(ofMillis(200)))
              .with(Transformer.of("in", "out"))
              .table("in")
              .at(ofSeconds(1), Incident.powerCut(ofMillis(100)))
              .run(real);

      assertThat(result.count(TRANSACTION_ABORTED)).isPositive();
      assertThat(result.count(TRANSFORMED)).isPositive();
    }
  }

  @Test
  void clientsThatCouldProveNothingAreRefused() {
    assertThatThrownBy(() -> Transformer.of("in", "in")).hasMessageContaining("its own output");
    assertThatThrownBy(() -> TOPICS.with(TransactionalWriter.of("id", "other")).run(test))
        .hasMessageContaining("A client uses 'other'");
    assertThatThrownBy(
            () -> TOPICS.with(Transformer.of("in", "out").joinsAt(ofSeconds(3))).run(test))
        .hasMessageContaining("Something is due at 3000 ms");
  }
}
