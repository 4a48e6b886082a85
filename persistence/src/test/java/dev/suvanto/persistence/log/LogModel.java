package dev.suvanto.persistence.log;

import static dev.suvanto.persistence.log.Logs.append;
import static dev.suvanto.persistence.log.Logs.batch;
import static dev.suvanto.persistence.log.Logs.flush;
import static dev.suvanto.persistence.log.Logs.open;
import static dev.suvanto.persistence.log.Logs.records;
import static dev.suvanto.persistence.log.Logs.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.storage.MemoryStorage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/** A log driven at random beside a plain list of what it should hold. */
final class LogModel {
  private static final LogSettings SMALL = new LogSettings(900, 1_000_000, 1_000_000);
  private static final long PRODUCER = 7;

  /** Sequences follow offsets, since the one producer writes every record. */
  private record State(long start, NavigableMap<Long, String> records, List<Long> boundaries) {
    long end() {
      return boundaries.get(boundaries.size() - 1);
    }

    State cutAt(long end) {
      return new State(
          start,
          new TreeMap<>(records.headMap(end)),
          boundaries.stream().filter(boundary -> boundary <= end).toList());
    }
  }

  private record Reading(PendingRead read, long from, NavigableMap<Long, String> expected) {}

  private interface Change {
    void run() throws IOException;
  }

  final MemoryStorage storage;
  private final Random random;
  private Log log;
  private State state = new State(0, new TreeMap<>(), List.of(0L));
  private State attempted = state;
  private long promisedOffset;
  private int written;
  private Flush flush;
  private long flushOffset;
  private Rewrite rewrite;
  private boolean rewriteCut;
  private LongPredicate kept;
  private Reading reading;

  LogModel(long seed, long diskSeed) throws IOException {
    random = new Random(seed);
    storage = new MemoryStorage(new Random(diskSeed));
    log = open(storage.folder("log"), SMALL);
  }

  void run(int operations) throws IOException {
    for (int i = 0; i < operations; i++) {
      switch (random.nextInt(16)) {
        case 0, 1, 2 -> flushStep();
        case 3 -> log.roll();
        case 4 -> truncate();
        case 5 -> deleteBefore();
        case 6, 7 -> rewriteStep();
        case 8 -> readStep();
        case 9 -> restart();
        default -> appendBatch();
      }
      promisedOffset = Math.max(promisedOffset, log.durableOffset());
    }
  }

  private void change(State next, Change change) throws IOException {
    attempted = next;
    change.run();
    state = next;
  }

  private void appendBatch() throws IOException {
    var records = new TreeMap<>(state.records());
    var values = new String[1 + random.nextInt(3)];
    for (int i = 0; i < values.length; i++) {
      values[i] = "<" + written++ + ">" + "x".repeat(random.nextInt(200));
      records.put(state.end() + i, values[i]);
    }
    var boundaries = new ArrayList<>(state.boundaries());
    boundaries.add(state.end() + values.length);
    var batch = batch(new Origin(PRODUCER, (short) 0, (int) state.end()), 0, values);
    assertThat(log.admit(batch)).isEqualTo(new Admission.Next());
    change(new State(state.start(), records, boundaries), () -> append(log, batch, 0));
  }

  /** A flush spans other operations, as it does on its own thread. */
  private void flushStep() throws IOException {
    if (flush == null) {
      flush = log.beginFlush();
      flushOffset = flush.endOffset();
    } else if (!flush.isForced()) {
      flush.force();
      promisedOffset = Math.max(promisedOffset, flushOffset);
    } else {
      log.endFlush(flush);
      flush = null;
      assertThat(log.durableOffset()).isBetween(flushOffset, state.end());
    }
  }

  private long boundaryFrom(long least) {
    var choices = state.boundaries().stream().filter(boundary -> boundary >= least).toList();
    return choices.get(random.nextInt(choices.size()));
  }

  private void truncate() throws IOException {
    long offset = boundaryFrom(Math.max(state.start(), log.snapshot().endOffset()));
    rewriteCut |= offset < state.end();
    flushOffset = Math.min(flushOffset, offset);
    long promisedBefore = promisedOffset;
    change(state.cutAt(offset), () -> log.truncateTo(offset));
    promisedOffset = Math.min(promisedBefore, offset);
  }

  private void deleteBefore() throws IOException {
    long offset = Math.min(boundaryFrom(state.start()), boundaryFrom(state.start()));
    var left = new TreeMap<>(state.records().tailMap(offset));
    change(new State(offset, left, state.boundaries()), () -> log.deleteBefore(offset));
  }

  private void rewriteStep() throws IOException {
    if (rewrite == null) {
      long upTo = boundaryFrom(log.snapshot().endOffset());
      int modulus = 1 + random.nextInt(4);
      kept = offset -> offset >= upTo || offset % modulus != 0;
      rewriteCut = false;
      rewrite = Logs.rewrite(log, upTo, kept);
      return;
    }
    var left = new TreeMap<>(state.records());
    left.keySet().removeIf(offset -> !rewriteCut && !kept.test(offset));
    change(
        new State(state.start(), left, state.boundaries()),
        () -> assertThat(log.swap(rewrite)).isEqualTo(!rewriteCut));
    rewrite = null;
  }

  private void readStep() throws IOException {
    if (reading == null) {
      long from = random.nextLong(state.start(), state.end() + 1);
      reading =
          new Reading(log.read(from, state.end(), random.nextInt(3_000)), from, state.records());
      return;
    }
    var loaded = reading.read().load();
    assertThat(records(loaded.batches()).tailMap(reading.from()))
        .isEqualTo(reading.expected().subMap(reading.from(), loaded.nextOffset()));
    reading = null;
  }

  private void restart() throws IOException {
    if (random.nextBoolean()) {
      log.close();
    } else {
      log.abandon();
    }
    reopen();
    check();
  }

  private void reopen() throws IOException {
    flush = null;
    rewrite = null;
    reading = null;
    log = open(storage.folder("log"), SMALL);
  }

  /** Opens the log after a crash, and accepts any state that the interrupted operation allows. */
  void recover(boolean lostPower) throws IOException {
    reopen();
    long end = log.endOffset();
    var found = records(log);
    var possible =
        Stream.of(state, attempted)
            .filter(
                whole ->
                    lostPower ? end >= Math.min(promisedOffset, whole.end()) : end == whole.end())
            .map(whole -> whole.cutAt(end))
            .filter(
                cut ->
                    cut.end() == end
                        && cut.start() == log.startOffset()
                        && cut.records().equals(found))
            .toList();
    assertThat(possible)
        .as("%s up to %d, from %s or %s", found.keySet(), end, state, attempted)
        .isNotEmpty();
    state = possible.get(0);
    attempted = state;
    promisedOffset = end;
    assertThat(log.durableOffset()).isEqualTo(end);
  }

  void check() throws IOException {
    assertThat(log.startOffset()).isEqualTo(state.start());
    assertThat(log.endOffset()).isEqualTo(state.end());
    assertThat(records(log)).isEqualTo(state.records());
    assertThat(log.sizeBytes())
        .isEqualTo(
            log.snapshot().sizeBytes()
                + log.tail().stream().mapToLong(SegmentInfo::sizeBytes).sum());
  }

  /** Closes the log, and sees that it leaves nothing open and nothing behind. */
  void finish() throws IOException {
    check();
    if (reading != null) {
      readStep();
    }
    log.close();
    var folder = storage.folder("log");
    assertThat(storage.openFiles()).isZero();
    assertThat(LogVerifier.verify(folder).damages()).isEmpty();
    assertThat(Recovery.rubbish(folder.list(), Manifest.read(folder).orElse(Manifest.EMPTY)))
        .isEmpty();
  }

  void abandon() {
    log.abandon();
  }
}
