package dev.suvanto.streams.state.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.streams.state.Slot;
import dev.suvanto.streams.state.Store;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/**
 * Random steps on a store and on a plain map, with flushes, commits, trims, rollbacks and crashes
 * in between.
 *
 * @param <P> the place of a value
 */
abstract class ModelRun<P, T extends Slot<?, Long>, S extends Store<T, Long>> {
  private static final int STEPS = 1_500;

  record Value(long number, long timestampMs) {}

  private record Flushed<P>(TreeMap<P, Value> values, long horizonMs) {}

  final Rig<S> rig;
  final Random random;
  TreeMap<P, Value> model;
  long nowMs = -200;
  long horizonMs = Long.MIN_VALUE;

  private final Queue<Flushed<P>> flushed = new ArrayDeque<>();
  private final Set<P> changed = new HashSet<>();
  private Flushed<P> committed;

  /** What a reader of the drains believes. */
  private Map<P, Value> drained = new HashMap<>();

  ModelRun(Rig<S> rig, long seed, Comparator<P> order) {
    this.rig = rig;
    random = new Random(seed);
    model = new TreeMap<>(order);
    committed = new Flushed<>(new TreeMap<>(order), horizonMs);
  }

  abstract void write();

  abstract void read();

  abstract void readAll();

  abstract P placeOf(T slot);

  /** The time by which a value expires, if it does. */
  abstract long expiryTime(P place, Value value);

  abstract boolean expires();

  void set(T slot, Long number, long timestampMs) {
    slot.set(number, timestampMs);
    record(placeOf(slot), number == null ? null : new Value(number, timestampMs));
  }

  void record(P place, Value value) {
    changed.add(place);
    model.compute(
        place, (key, old) -> value == null || expiryTime(place, value) < horizonMs ? null : value);
  }

  /** Sets, adds to or deletes a slot, after checking what it holds. */
  void change(T slot) {
    var old = model.get(placeOf(slot));
    assertThat(valueOf(slot)).isEqualTo(old);
    long timestampMs = nowMs + random.nextInt(40) - 20;
    switch (random.nextInt(4)) {
      case 0 -> set(slot, null, timestampMs);
      case 1 -> set(slot, random.nextLong(), timestampMs);
      default -> {
        var sum =
            old == null
                ? new Value(3, timestampMs)
                : new Value(old.number() + 3, Math.max(old.timestampMs(), timestampMs));
        assertThat(slot.add(3, timestampMs)).isEqualTo(sum.number());
        record(placeOf(slot), sum);
      }
    }
  }

  static Value valueOf(Slot<?, Long> slot) {
    return slot.value() == null ? null : new Value(slot.value(), slot.timestampMs());
  }

  void run() throws IOException {
    // Some runs leave the cache complete, since that takes other paths.
    boolean calm = random.nextInt(4) == 0;
    for (int step = 0; step < STEPS; step++) {
      int dice = random.nextInt(400);
      if (dice < 200) {
        write();
      } else if (dice < 320) {
        read();
      } else if (dice < 345) {
        advance();
      } else if (dice < 355) {
        drain();
      } else if (dice < 370) {
        flush();
      } else if (dice < 388) {
        committed();
      } else if (calm || dice < 391) {
        rig.cache.tidy();
      } else if (dice < 397) {
        rig.cache.trim(random.nextBoolean() ? 0 : Long.MAX_VALUE);
      } else {
        goBack(dice == 399);
      }
    }
    readAll();
    rig.commit();
    rig.commit();
    rig.assertHolds(model.size());
    rig.crash();
    readAll();
  }

  private void advance() {
    nowMs += random.nextInt(12);
    if (expires()) {
      expireBefore(nowMs - 60);
    }
  }

  private void expireBefore(long timeMs) {
    horizonMs = Math.max(horizonMs, timeMs);
    rig.store().expireBefore(timeMs);
    model.entrySet().removeIf(entry -> expiryTime(entry.getKey(), entry.getValue()) < horizonMs);
  }

  private void drain() {
    rig.store()
        .drainUpdates(
            (slot, previous) -> {
              P place = placeOf(slot);
              assertThat(changed).contains(place);
              var before = drained.get(place);
              if (before == null || expiryTime(place, before) >= horizonMs) {
                assertThat(previous).isEqualTo(before == null ? null : before.number());
              }
              drained.compute(place, (key, old) -> valueOf(slot));
            });
    drained.entrySet().removeIf(entry -> expiryTime(entry.getKey(), entry.getValue()) < horizonMs);
    assertThat(drained).isEqualTo(model);
    changed.clear();
  }

  private void flush() {
    rig.flush();
    flushed.add(new Flushed<>(new TreeMap<>(model), horizonMs));
    drained = new HashMap<>(model);
    changed.clear();
  }

  private void committed() {
    if (!flushed.isEmpty()) {
      rig.committed();
      committed = flushed.remove();
    }
  }

  private void goBack(boolean crash) throws IOException {
    flushed.clear();
    changed.clear();
    model = new TreeMap<>(committed.values());
    drained = new HashMap<>(model);
    horizonMs = committed.horizonMs();
    if (crash) {
      rig.crash();
    } else {
      rig.rollback();
    }
    if (expires()) {
      expireBefore(horizonMs);
    }
    readAll();
  }
}
