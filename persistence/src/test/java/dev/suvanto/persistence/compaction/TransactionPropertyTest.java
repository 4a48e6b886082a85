package dev.suvanto.persistence.compaction;

import static dev.suvanto.persistence.compaction.SimulatedLog.add;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Marker;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.log.CommittedFilter;
import dev.suvanto.persistence.log.Log;
import dev.suvanto.persistence.log.LogSettings;
import dev.suvanto.persistence.log.SegmentCache;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Overlapping transactions, through all that can befall a log, against a list of its batches. */
class TransactionPropertyTest {
  private static final int PLAIN = -1;
  private static final long NEVER = Long.MAX_VALUE;

  /** One batch of one record. A marker has no key. */
  private record Written(int producer, String key, boolean commits) {
    boolean isMarker() {
      return key.isEmpty();
    }
  }

  private final List<Written> model = new ArrayList<>();
  private SimulatedLog simulated;
  private SplittableRandom random;
  private long highWatermark;

  static LongStream seeds() {
    return LongStream.range(0, 40);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aCommittedReaderGetsExactlyWhatWasCommitted(long seed) throws IOException {
    random = new SplittableRandom(seed);
    simulated = new SimulatedLog(seed, 600);
    for (int step = 0; step < 250; step++) {
      step();
      assertThat(log().transactions().stableOffset(highWatermark)).isEqualTo(stableOffset());
      assertHoldsWhatWasCommitted(log(), stableOffset());
    }
  }

  private void step() throws IOException {
    int roll = random.nextInt(100);
    if (roll < 50) {
      write(new Written(random.nextInt(PLAIN, 3), "key-" + random.nextInt(12), false));
    } else if (roll < 72) {
      write(new Written(random.nextInt(3), "", random.nextBoolean()));
    } else if (roll < 86) {
      highWatermark = random.nextLong(highWatermark, model.size() + 1);
      log().transactions().acknowledge(highWatermark);
    } else if (roll < 90) {
      truncate(random.nextInt(4) == 0 ? floor() : highWatermark);
    } else if (roll < 93) {
      simulated.powerCut();
    } else if (roll < 96) {
      simulated.compact(
          new MergeRules(0, NEVER, 0, NEVER, Compression.NONE), 1 << 16, stableOffset());
    } else if (roll < 97) {
      log().deleteBefore(random.nextLong(stableOffset() + 1));
    } else {
      assertACopyHoldsTheSame();
    }
  }

  private void write(Written written) throws IOException {
    var builder = new BatchBuilder(0);
    if (written.isMarker()) {
      simulated.append(new Marker(written.producer(), (short) 0, written.commits(), 0).toBatch(0));
    } else if (written.producer() == PLAIN) {
      simulated.write(written.key(), "v");
    } else {
      var origin = new Origin(written.producer(), (short) 0, model.size());
      simulated.append(
          add(builder.transactional(), 0, written.key(), "v").build(origin, Compression.NONE));
    }
    model.add(written);
  }

  private void truncate(long leastOffset) throws IOException {
    int offset = (int) random.nextLong(leastOffset, model.size() + 1);
    log().truncateTo(offset);
    model.subList(offset, model.size()).clear();
    highWatermark = Math.min(highWatermark, offset);
  }

  /** The least end that leaves every cleaned record its marker. */
  private long floor() {
    long cleaned = Math.max(log().startOffset(), log().snapshot().endOffset());
    return LongStream.range(0, cleaned)
        .map(offset -> decidedAt((int) offset).orElseThrow() + 1)
        .reduce(cleaned, Math::max);
  }

  /** The offset of the marker that ends this batch's transaction, or its own if it is in none. */
  private Optional<Integer> decidedAt(int offset) {
    int producer = model.get(offset).producer();
    for (int at = offset; at < model.size(); at++) {
      if (producer == PLAIN || (model.get(at).producer() == producer && model.get(at).isMarker())) {
        return Optional.of(at);
      }
    }
    return Optional.empty();
  }

  private long stableOffset() {
    int offset = 0;
    while (offset < highWatermark
        && decidedAt(offset).filter(at -> at < highWatermark).isPresent()) {
      offset++;
    }
    return offset;
  }

  private void assertACopyHoldsTheSame() throws IOException {
    var folder = simulated.disk.folder("copy-" + random.nextLong());
    var copy = Log.open(folder, new LogSettings(600, NEVER, NEVER), new SegmentCache(1 << 20), 0);
    var install = copy.beginInstall(log().image());
    try (var trail = log().trailFromSnapshot()) {
      while (trail.isInSnapshot()) {
        var stretch = trail.read(1).load();
        install.write(stretch);
        stretch.batches().forEach(stamped -> trail.pass(stamped.batch()));
      }
      install.finish();
      copy.install(install);
      while (trail.offset() < log().endOffset()) {
        var batch = trail.read(1).load().batches().get(0).batch();
        copy.append(batch, 0);
        trail.pass(batch);
      }
    }
    copy.deleteBefore(log().startOffset());
    assertThat(copy.transactions().stableOffset(highWatermark)).isEqualTo(stableOffset());
    assertHoldsWhatWasCommitted(copy, stableOffset());
    copy.close();
  }

  private void assertHoldsWhatWasCommitted(Log log, long stableOffset) throws IOException {
    var expected = new TreeMap<Long, String>();
    for (int offset = (int) log.startOffset(); offset < stableOffset; offset++) {
      var written = model.get(offset);
      var decision = model.get(decidedAt(offset).orElseThrow());
      if (!written.isMarker() && (written.producer() == PLAIN || decision.commits())) {
        if (offset < log.snapshot().endOffset()) {
          expected.values().remove(written.key());
        }
        expected.put((long) offset, written.key());
      }
    }
    assertThat(readCommitted(log, stableOffset)).isEqualTo(expected);
  }

  private Map<Long, String> readCommitted(Log log, long stableOffset) throws IOException {
    var found = new TreeMap<Long, String>();
    for (long offset = log.startOffset(); offset < stableOffset; ) {
      var loaded = log.read(offset, stableOffset, random.nextInt(1_000)).load();
      var filter =
          new CommittedFilter(
              log.transactions().aborted().overlapping(offset, loaded.nextOffset()));
      for (Batch batch : loaded.batches()) {
        for (var record = batch.records(); !filter.hides(batch) && record.next(); ) {
          found.put(record.offset(), new String(record.copyKey(), UTF_8));
        }
      }
      offset = loaded.nextOffset();
    }
    return found.tailMap(log.startOffset());
  }

  private Log log() {
    return simulated.log;
  }
}
