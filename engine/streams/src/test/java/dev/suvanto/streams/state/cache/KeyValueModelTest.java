package dev.suvanto.streams.state.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.KeyRange;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.state.KeyValueStore;
import dev.suvanto.streams.state.Slot;
import dev.suvanto.streams.state.StoreSpec;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class KeyValueModelTest {
  record Seat(String flight, int row) {}

  @Property(tries = 12, seed = "1", shrinking = ShrinkingMode.OFF)
  void numbers(@ForAll Rig.Where where, @ForAll boolean expires, @ForAll long seed)
      throws IOException {
    run(where, expires, seed, Codec.int64(), n -> (n - 30L) << (n % 3 * 24));
  }

  @Property(tries = 12, seed = "2", shrinking = ShrinkingMode.OFF)
  void text(@ForAll Rig.Where where, @ForAll boolean expires, @ForAll long seed)
      throws IOException {
    run(
        where,
        expires,
        seed,
        Codec.utf8(),
        n -> Integer.toString(n, 3).substring(1).replace('0', '\0'));
  }

  @Property(tries = 6, seed = "3", shrinking = ShrinkingMode.OFF)
  void fractions(@ForAll Rig.Where where, @ForAll long seed) throws IOException {
    run(where, false, seed, Codec.float64(), n -> (n - 30) / 7.0);
  }

  @Property(tries = 6, seed = "4", shrinking = ShrinkingMode.OFF)
  void records(@ForAll Rig.Where where, @ForAll long seed) throws IOException {
    run(where, true, seed, Codec.key(Seat.class), n -> new Seat("f" + n % 5, n / 5 - 6));
  }

  private static <K> void run(
      Rig.Where where, boolean expires, long seed, Codec<K> codec, IntFunction<K> keys)
      throws IOException {
    var spec = StoreSpec.keyValue("s", codec, Codec.int64());
    try (var rig = new Rig<>(expires ? spec.expireAfter(Duration.ZERO) : spec, where)) {
      new Run<>(rig, seed, expires, codec, keys).run();
    }
  }

  private static final class Run<K> extends ModelRun<K, Slot<K, Long>, KeyValueStore<K, Long>> {
    private final boolean expires;
    private final IntFunction<K> keys;

    Run(
        Rig<KeyValueStore<K, Long>> rig,
        long seed,
        boolean expires,
        Codec<K> codec,
        IntFunction<K> keys) {
      super(rig, seed, Comparator.comparing(codec::encode, codec::compare));
      this.expires = expires;
      this.keys = keys;
    }

    private K key() {
      return keys.apply(random.nextInt(60));
    }

    @Override
    void write() {
      if (random.nextInt(30) > 0) {
        change(rig.store().slot(key()));
        return;
      }
      for (var slot : rig.store().range(KeyRange.above(key()))) {
        if (random.nextInt(3) == 0) {
          change(slot);
        }
      }
    }

    @Override
    void read() {
      K key = key();
      var found = rig.store().find(key);
      assertThat(found == null ? null : valueOf(found)).isEqualTo(model.get(key));
      K other = key();
      switch (random.nextInt(8)) {
        case 0 ->
            check(
                rig.store().range(KeyRange.atMost(key).descending()),
                model.headMap(key, true).descendingMap());
        case 1 ->
            check(
                rig.store().range(KeyRange.atLeast(key).andBelow(other)),
                model.comparator().compare(key, other) > 0
                    ? model.subMap(key, false, key, false)
                    : model.subMap(key, true, other, false));
        case 2 -> {
          if (key instanceof String prefix) {
            var expected = new TreeMap<>(model);
            expected.keySet().removeIf(each -> !((String) each).startsWith(prefix));
            check(rig.store().startingWith(key), expected);
          }
        }
        default -> {}
      }
    }

    @Override
    void readAll() {
      check(rig.store().range(KeyRange.all()), model);
    }

    private void check(Iterable<Slot<K, Long>> slots, NavigableMap<K, Value> expected) {
      List<Object> seen = new ArrayList<>();
      slots.forEach(slot -> seen.add(Map.entry(slot.key(), valueOf(slot))));
      assertThat(seen).isEqualTo(List.copyOf(expected.entrySet()));
    }

    @Override
    K placeOf(Slot<K, Long> slot) {
      return slot.key();
    }

    @Override
    long expiryTime(K key, Value value) {
      return value.timestampMs();
    }

    @Override
    boolean expires() {
      return expires;
    }
  }
}
