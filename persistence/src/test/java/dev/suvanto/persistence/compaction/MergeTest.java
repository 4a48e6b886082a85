package dev.suvanto.persistence.compaction;

import static dev.suvanto.persistence.compaction.SimulatedLog.add;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Origin;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MergeTest {
  private static final long NEVER = Long.MAX_VALUE;
  private static final int ROOMY = 1 << 20;

  private SimulatedLog simulated;

  @BeforeEach
  void openLog() throws IOException {
    simulated = new SimulatedLog(1, 16 << 20);
  }

  @Test
  void survivorsAreRepackedIntoLargeBatchesOfTheTopicsCompressionWithNoProducer()
      throws IOException {
    for (int i = 0; i < 600; i++) {
      var builder = add(new BatchBuilder(0), i, "key-" + i, "v".repeat(1_000));
      simulated.append(builder.build(new Origin(7, (short) 0, i), Compression.NONE));
    }

    simulated.compact(new MergeRules(0, NEVER, 0, NEVER, Compression.ZSTD), ROOMY);

    assertThat(simulated.batches())
        .hasSize(3)
        .allMatch(batch -> batch.compression() == Compression.ZSTD && !batch.hasProducer());
    assertThat(simulated.records()).hasSize(600);
  }

  @Test
  void scatteredTombstonesDoNotShatterTheBatches() throws IOException {
    for (int i = 0; i < 900; i++) {
      simulated.write("key-" + i, i % 10 == 9 ? null : "v".repeat(1_000));
    }

    compact();

    assertThat(simulated.batches()).hasSize(5);
  }

  @Test
  void tenTimesTheKeysCostAboutTenTimesTheWorkHoweverSmallTheBudget() throws IOException {
    long few = workForKeys(10_000);
    long many = workForKeys(100_000);

    assertThat(many).isLessThan(15 * few);
    assertThat(simulated.disk.folder("log").list()).noneMatch(name -> name.contains("scratch"));
  }

  private long workForKeys(int keys) throws IOException {
    openLog();
    for (String value : List.of("old", "new")) {
      for (int first = 0; first < keys; first += 1_000) {
        var builder = new BatchBuilder(0);
        for (int key = first; key < first + 1_000; key++) {
          add(builder, 0, "key-" + (1_000_000 + key), value);
        }
        simulated.append(builder.build(Origin.NONE, Compression.NONE));
      }
    }

    long bytes = simulated.compact(rules(), 16 << 10);

    assertThat(simulated.records()).hasSize(keys).allMatch(record -> "new".equals(record.value()));
    return bytes;
  }

  @Test
  void aStepStaysNearAMegabyte() throws IOException {
    for (int i = 0; i < 100; i++) {
      var builder = add(new BatchBuilder(0), 0, "key-" + i, "v".repeat(100_000));
      simulated.append(builder.build(Origin.NONE, Compression.LZ4));
    }
    int steps = 0;

    try (var rewrite = simulated.log.beginRewrite(100);
        var merge = new Merge(rewrite, rules(), ROOMY, 1)) {
      for (; !merge.isDone(); steps++) {
        assertThat(merge.step()).isLessThan(3 << 20);
      }
    }

    assertThat(steps).isBetween(18, 22);
  }

  @Test
  void aTombstoneWaitsForThoseBeforeIt() throws IOException {
    simulated.write("a", null);
    simulated.compact(new MergeRules(0, NEVER, 900, NEVER, Compression.NONE), ROOMY);
    simulated.write("b", null);
    simulated.compact(new MergeRules(10, NEVER, 20, NEVER, Compression.NONE), ROOMY);
    simulated.write("c", "1");

    simulated.compact(new MergeRules(899, NEVER, 999, NEVER, Compression.NONE), ROOMY);
    assertThat(simulated.records()).extracting(Stored::key).containsExactly("a", "b", "c");
    assertThat(simulated.log.snapshot().nextTombstoneExpiryMs()).hasValue(900);

    simulated.compact(new MergeRules(900, NEVER, 999, NEVER, Compression.NONE), ROOMY);
    assertThat(simulated.records()).extracting(Stored::key).containsExactly("c");
    assertThat(simulated.log.snapshot().tombstoneHorizon()).isEqualTo(2);
    assertThat(simulated.log.snapshot().nextTombstoneExpiryMs()).isEmpty();
  }

  @Test
  void aDeleteHorizonThatAProducerSetIsIgnored() throws IOException {
    simulated.append(
        add(new BatchBuilder(0).deleteHorizon(1), 1, "a", null)
            .build(Origin.NONE, Compression.NONE));

    compact();

    assertThat(simulated.records()).hasSize(1);
    assertThat(simulated.log.snapshot().nextTombstoneExpiryMs()).hasValue(simulated.nowMs + 100);
  }

  @Test
  void aRecordThatFitsOnlyWhenCompressedStaysCompressed() throws IOException {
    String value = "v".repeat(Batch.MAX_BYTES + 1);
    simulated.append(add(new BatchBuilder(0), 0, "a", value).build(Origin.NONE, Compression.LZ4));
    simulated.write("b", "1");

    compact();

    assertThat(simulated.records()).extracting(Stored::value).containsExactly(value, "1");
  }

  @Test
  void historyStartsWhereAValueWasLastReplaced() throws IOException {
    simulated.write("a", "1");
    compact();
    assertThat(simulated.log.historyStartMs()).isEqualTo(Long.MIN_VALUE);

    simulated.nowMs = 20_000;
    simulated.write("a", "2");
    simulated.nowMs = 30_000;
    simulated.write("b", "1");
    compact();

    assertThat(simulated.log.historyStartMs()).isEqualTo(20_000);
  }

  @Test
  void spilledKeysAreInNoFileAfterACrash() throws IOException {
    for (int i = 0; i < 100; i++) {
      simulated.write("secret-key-" + i, "v".repeat(11_000));
    }
    var rewrite = simulated.log.beginRewrite(100);
    var merge = new Merge(rewrite, rules(), 64, 1);
    merge.step();
    merge.step();
    assertThat(simulated.disk.folder("log").list()).anyMatch(name -> name.contains("scratch"));

    simulated.powerCut();
    simulated.log.deleteBefore(100);

    assertThat(simulated.disk.contains("secret-key".getBytes(UTF_8))).isFalse();
  }

  private void compact() throws IOException {
    simulated.compact(rules(), ROOMY);
  }

  private MergeRules rules() {
    return new MergeRules(simulated.nowMs, NEVER, simulated.nowMs + 100, NEVER, Compression.NONE);
  }
}
