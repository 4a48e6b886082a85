package dev.suvanto.testkit.workload;

import static dev.suvanto.testkit.workload.Occurrence.ENTRY_READ;
import static dev.suvanto.testkit.workload.Occurrence.WRITE_ACKNOWLEDGED;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.Entry;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.testkit.RealEngine;
import dev.suvanto.testkit.SimulatedEngine;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkloadTest {
  private static final TopicSpec<String, byte[]> ORDERS =
      TopicSpec.of("orders", Codec.utf8(), Codec.bytes());
  private static final Workload STEADY =
      Workload.seeded(7).lasting(ofSeconds(2)).topic(ORDERS).with(Writer.to("orders"));

  private final SimulatedEngine test = SimulatedEngine.start(1);

  @Test
  void aSimulatedEngineThatNothingSlowsKeepsPaceAtNoDelay() {
    var result = STEADY.with(Consumer.member("orders", "billing")).run(test);

    assertThat(result.clock()).isEqualTo(Result.Clock.SIMULATED);
    assertThat(result.recordsPerSecond()).isEqualTo(100);
    assertThat(result.bytesPerSecond()).isEqualTo(10_000);
    assertThat(result.acknowledgement()).isEqualTo(new Latency(200, ZERO, ZERO, ZERO, ZERO, ZERO));
    assertThat(result.delivery().count()).isEqualTo(200);
    assertThat(result.finalLag()).isZero();
  }

  @Test
  void aSlowDiskShowsInTheAcknowledgements() {
    var result = STEADY.at(ZERO, Incident.slowDisk(ofMillis(20), ofSeconds(2))).run(test);

    // A record waits for the force that is under way, and then for its own.
    assertThat(result.acknowledgement().p50()).isBetween(ofMillis(10), ofMillis(40));
  }

  @Test
  void aConsumerAtHalfThePaceEndsHalfBehind() {
    var result = STEADY.with(Consumer.member("orders", "billing").slow(ofMillis(20))).run(test);

    assertThat(result.finalLag()).isBetween(99L, 100L);
    assertThat(result.peakLag()).isBetween(99L, 101L);
    assertThat(result.delivery().max()).isBetween(ofMillis(990), ofMillis(1010));
    assertThat(result.count(ENTRY_READ)).isGreaterThanOrEqualTo(200);
  }

  @Test
  void anOutageCostsTheRecordsThatFellDueInIt() {
    var result = STEADY.at(ofMillis(505), Incident.powerCut(ofSeconds(1))).run(test);

    assertThat(result.count(WRITE_ACKNOWLEDGED)).isEqualTo(100);
    assertThat(result.count(Occurrence.RESTART)).isEqualTo(1);
  }

  @Test
  void membersJoinLeaveCrashAndHang() {
    var member = Consumer.member("shared", "billing");
    var result =
        Workload.seeded(7)
            .topic(TopicSpec.of("shared", Codec.utf8(), Codec.utf8()).partitions(4))
            .with(Writer.to("shared"))
            .with(member.leavesAt(ofSeconds(2)))
            .with(member.joinsAt(ofSeconds(1)).crashesAt(ofMillis(3500)))
            .with(member.joinsAt(ofSeconds(3)).hangsAt(ofSeconds(4)))
            .run(test);

    assertThat(result.counts())
        .containsKeys(Occurrence.HAND_OVER, Occurrence.MEMBER_HUNG, Occurrence.ENTRY_REPEATED);
  }

  @Test
  void aWriterDeletesAndDatesItsRecordsOutOfOrder() {
    var start = test.now().toEpochMilli();
    var writer = Writer.to("orders").deletes(0.5).outOfOrder(ofSeconds(1));
    Workload.seeded(7).lasting(ofSeconds(2)).topic(ORDERS).with(writer).run(test);

    var entries = new ArrayList<Entry<String, byte[]>>();
    test.await(test.engine().topic(ORDERS).reader().stopAfter(200).forEach(entries::add).done());
    var times = entries.stream().map(Entry::timestampMs).toList();
    assertThat(times).isNotEqualTo(times.stream().sorted().toList());
    assertThat(times).allMatch(time -> start - 1000 <= time && time < start + 2000);
    assertThat(entries.stream().filter(entry -> entry.value() == null).count())
        .isBetween(80L, 120L);
  }

  @Test
  void workloadsComposeAndLeaveTheirPartsAsTheyWere() {
    var bursts =
        Workload.seeded(8)
            .lasting(ofSeconds(1))
            .topic(ORDERS)
            .table("orders")
            .with(Writer.to("orders").rate(Rate.bursts(50, ofSeconds(1))));

    var both = STEADY.and(bursts).run(test);

    assertThat(both.count(WRITE_ACKNOWLEDGED)).isEqualTo(300);
    assertThat(both.count(Occurrence.TABLE_READ)).isPositive();
    assertThat(STEADY.writers()).hasSize(1);
  }

  @Test
  void aRecordThatNoWriterSentFailsTheRunWithItsSeedAndReplay() {
    test.await(test.engine().topic(ORDERS).send("stranger", new byte[20]));

    assertThatThrownBy(() -> STEADY.run(test, "make replay"))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("Seed 7", "INVENTED_RECORD", "stranger", "make replay");
  }

  @Test
  void anEngineThatStaysUnwritableFailsTheRun() {
    var workload = Workload.seeded(7).lasting(ofSeconds(1)).topic(ORDERS);
    test.after(ofMillis(500)).thenRun(() -> test.engine().closeAsync());

    assertThatThrownBy(() -> workload.run(test))
        .hasMessageContainingAll("Seed 7", "No progress: orders-0");
  }

  @Test
  void theSameWorkloadRunsOnTheRealEngineByTheWallClock() {
    var billing = Consumer.member("orders", "billing");
    var workload =
        Workload.seeded(42)
            .lasting(ofSeconds(3))
            .topic(ORDERS.partitions(4).compacted())
            .with(
                Writer.to("orders")
                    .keys(Keys.zipf(1000, 1))
                    .rate(Rate.bursts(50, ofMillis(500)))
                    .deletes(0.1))
            .with(billing.slow(ofMillis(5)))
            .with(billing.joinsAt(ofMillis(200)).crashesAt(ofMillis(700)))
            .table("orders")
            .at(ofMillis(600), Incident.compaction("orders"))
            .at(ofMillis(1100), Incident.powerCut(ofMillis(300)))
            .at(ofMillis(1900), Incident.failedForces(1))
            .at(ofMillis(2400), Incident.fullDisk(ofMillis(200)));

    assertThat(workload.run(test).counts()).containsKey(Occurrence.WRITE_REFUSED);
    try (var real = RealEngine.start()) {
      var result = workload.run(real);

      assertThat(result.clock()).isEqualTo(Result.Clock.WALL);
      assertThat(result.elapsed()).isGreaterThanOrEqualTo(ofSeconds(3));
      assertThat(result.acknowledgement().max()).isPositive();
      assertThat(result.count(WRITE_ACKNOWLEDGED)).isBetween(200L, 300L);
      assertThat(result.counts())
          .containsKeys(Occurrence.RESTART, Occurrence.PARTITION_COMPACTED, Occurrence.TABLE_READ);
    }
  }

  @Test
  void aWorkloadThatCannotRunSaysWhy() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> STEADY.table("other").run(test))
        .withMessageContaining("'other'");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> STEADY.at(ofSeconds(3), Incident.restart()).run(test))
        .withMessageContaining("3000 ms");
    for (var miss :
        List.of(
            Incident.damage("ordres", 0),
            Incident.damage("orders", 99),
            Incident.compaction("ordres"))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> STEADY.at(ofSeconds(1), miss).run(test))
          .withMessageContaining(miss.toString());
    }
  }
}
