package dev.suvanto.persistence.compaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.storage.DiskFullException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;

/** Compacts a log and a list side by side, among appends, deletions, full disks and power cuts. */
class MergePropertyTest {
  private static final long TOMBSTONE_MS = 100;

  /** A merge done the slow and obvious way. */
  private record Model(
      List<Stored> records, Map<Long, Long> expiries, long cleanedOffset, long tombstoneHorizon) {
    Model compacted(long upToOffset, long nowMs) {
      var kept = new ArrayList<Stored>();
      var newExpiries = new HashMap<>(expiries);
      long horizon = tombstoneHorizon;
      for (var record : records) {
        if (record.offset() >= upToOffset || record.key() == null) {
          kept.add(record);
        } else if (isLatest(record, upToOffset)) {
          if (record.isTombstone()
              && expiries.getOrDefault(record.offset(), Long.MAX_VALUE) <= nowMs) {
            horizon = record.offset() + 1;
          } else {
            newExpiries.putIfAbsent(record.offset(), nowMs + TOMBSTONE_MS);
            kept.add(record);
          }
        }
      }
      return new Model(kept, newExpiries, upToOffset, horizon);
    }

    private boolean isLatest(Stored record, long upToOffset) {
      return records.stream()
          .filter(other -> other.offset() > record.offset() && other.offset() < upToOffset)
          .noneMatch(other -> record.key().equals(other.key()));
    }
  }

  private RandomGenerator random;
  private SimulatedLog simulated;
  private Model model;
  private boolean halting;
  private final List<Stored> everWritten = new ArrayList<>();
  private final TreeMap<Long, Long> appendMsByBaseOffset = new TreeMap<>();

  @Property(tries = 120, seed = "1")
  void theLogAlwaysHoldsWhatTheModelHolds(@ForAll long seed) throws IOException {
    random = new SplittableRandom(seed);
    simulated = new SimulatedLog(seed, random.nextInt(300, 20_000));
    model = new Model(new ArrayList<>(), Map.of(), 0, 0);
    everWritten.clear();
    appendMsByBaseOffset.clear();

    for (int round = 0; round < 10; round++) {
      for (int left = random.nextInt(8); left > 0; left--) {
        append();
      }
      if (random.nextInt(25) == 0) {
        deleteSome();
      }
      simulated.nowMs += random.nextInt(80);
      Statistics.collect(compact());

      assertThat(simulated.records()).isEqualTo(model.records());
      assertThat(simulated.log.snapshot().tombstoneHorizon()).isEqualTo(model.tombstoneHorizon());
      assertHistoryIsWhole();
    }

    simulated.log.close();
    assertThat(simulated.disk.openFiles()).isZero();
    Statistics.coverage(
        coverage -> {
          for (var ending : List.of("swapped", "unchanged", "halted", "disk full")) {
            coverage.check(ending).count(count -> count > 20);
          }
        });
  }

  private void append() throws IOException {
    var builder = new BatchBuilder(0);
    long baseOffset = simulated.log.endOffset();
    for (int left = random.nextInt(1, 20); left > 0; left--) {
      String key =
          random.nextInt(30) == 0 ? null : "key-".repeat(random.nextInt(4)) + random.nextInt(15);
      long offset = baseOffset + builder.recordCount();
      String value = random.nextInt(5) == 0 ? null : ("v" + offset).repeat(random.nextInt(9));
      long timestampMs = simulated.nowMs - random.nextInt(50);
      SimulatedLog.add(builder, timestampMs, key, value);
      var record = new Stored(offset, simulated.leaderEpoch, timestampMs, key, value);
      model.records().add(record);
      everWritten.add(record);
    }
    simulated.append(builder.build(Origin.NONE, anyCompression()));
    appendMsByBaseOffset.put(baseOffset, simulated.nowMs);
    simulated.nowMs += random.nextInt(10);
  }

  private void deleteSome() throws IOException {
    long offset = random.nextLong(simulated.log.startOffset(), simulated.log.endOffset() + 1);
    simulated.log.deleteBefore(offset);
    model.records().removeIf(record -> record.offset() < offset);
  }

  private String compact() throws IOException {
    var log = simulated.log;
    long nowMs = simulated.nowMs;
    long appendedByMs = random.nextBoolean() ? Long.MAX_VALUE : nowMs - random.nextInt(100);
    long ageStepMs = random.nextBoolean() ? Long.MAX_VALUE : 50;
    var rules =
        new MergeRules(nowMs, appendedByMs, nowMs + TOMBSTONE_MS, ageStepMs, anyCompression());
    long reach = model.cleanedOffset();
    for (var segment : log.tail()) {
      if (segment.firstAppendMs() <= appendedByMs && random.nextInt(20) > 0) {
        reach = segment.endOffset();
      }
    }
    long upToOffset = firstTooYoung(appendedByMs, reach);
    try (var rewrite = log.beginRewrite(reach);
        var merge = new Merge(rewrite, rules, 64 << random.nextInt(8), random.nextLong())) {
      if (random.nextBoolean()) {
        append();
      }
      injectFault();
      while (!merge.isDone()) {
        merge.step();
        assertThat(simulated.records()).isEqualTo(model.records());
      }
      var expected = model.compacted(upToOffset, nowMs);
      assertThat(merge.recordsRead() - merge.recordsKept())
          .isEqualTo(model.records().size() - expected.records().size());
      if (merge.hasRewritten()) {
        long bytesAfter = log.sizeBytes() - rewrite.freedBytes();
        assertThat(log.swap(rewrite)).isTrue();
        assertThat(log.sizeBytes()).isEqualTo(bytesAfter);
      }
      model = expected;
      return merge.hasRewritten() ? "swapped" : "unchanged";
    } catch (DiskFullException e) {
      return "disk full";
    } catch (IOException e) {
      assertThat(e).hasStackTraceContaining("halted");
      simulated.powerCut();
      var expected = model.compacted(upToOffset, nowMs);
      var snapshot = simulated.log.snapshot();
      if (snapshot.endOffset() != model.cleanedOffset()
          || snapshot.tombstoneHorizon() != model.tombstoneHorizon()) {
        model = expected;
      }
      return "halted";
    } finally {
      simulated.disk.capacity(Long.MAX_VALUE);
      if (halting) {
        halting = false;
        simulated.powerCut();
      }
    }
  }

  private void injectFault() {
    int choice = random.nextInt(8);
    if (choice == 0) {
      simulated.disk.capacity(simulated.disk.usedBytes() + random.nextInt(3_000));
    } else if (choice < 3) {
      halting = true;
      simulated.disk.haltAfter(random.nextInt(60));
    }
  }

  /** The base offset of the first batch in the tail that is too young, or else the reach. */
  private long firstTooYoung(long appendedByMs, long reach) {
    Long startsAt = appendMsByBaseOffset.floorKey(simulated.log.startOffset());
    long from = Math.max(model.cleanedOffset(), startsAt == null ? 0 : startsAt);
    return appendMsByBaseOffset.tailMap(from).entrySet().stream()
        .filter(batch -> batch.getKey() < reach && batch.getValue() > appendedByMs)
        .mapToLong(Map.Entry::getKey)
        .findFirst()
        .orElse(reach);
  }

  /** From the history's start on, what is left gives the same table as all that was written. */
  private void assertHistoryIsWhole() {
    long startMs = simulated.log.historyStartMs();
    var undeleted =
        everWritten.stream().filter(it -> it.offset() >= simulated.log.startOffset()).toList();
    for (long laterMs : new long[] {0, 1, 20}) {
      assertThat(asOf(model.records(), startMs + laterMs))
          .isEqualTo(asOf(undeleted, startMs + laterMs));
    }
  }

  private static Map<String, String> asOf(List<Stored> records, long timeMs) {
    var table = new HashMap<String, String>();
    for (var record : records) {
      if (record.key() != null && record.timestampMs() <= timeMs) {
        table.compute(record.key(), (key, old) -> record.value());
      }
    }
    return table;
  }

  private Compression anyCompression() {
    var all = List.of(Compression.values());
    return all.get(random.nextInt(all.size()));
  }
}
