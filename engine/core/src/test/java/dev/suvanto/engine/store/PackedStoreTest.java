package dev.suvanto.engine.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PackedStoreTest {
  private record Stored(ByteBuffer value, long stamp) {
    static Stored of(PackedEntry entry) {
      var value = ByteBuffer.wrap(entry.array(), entry.valueStart(), entry.valueLength());
      return new Stored(value, entry.stamp());
    }
  }

  @Property(tries = 20, seed = "41")
  void behavesAsAMapAndItsSnapshotsNeverChange(@ForAll long seed) {
    var random = new SplittableRandom(seed);
    var store = new PackedStore(seed);
    var model = new HashMap<ByteBuffer, Stored>();
    var snapshots = new ArrayList<Map.Entry<PackedView, Map<ByteBuffer, Stored>>>();
    var keys = randomKeys(random, 1 + random.nextInt(3_000));
    for (int phase = 0; phase < 6; phase++) {
      double removals = random.nextDouble();
      for (int step = 0; step < 4_000; step++) {
        byte[] key = keys.get(random.nextInt(keys.size()));
        var old = model.remove(ByteBuffer.wrap(key));
        var entry = store.get(key, 0, key.length);
        assertThat(entry == null ? null : Stored.of(entry)).isEqualTo(old);
        if (random.nextDouble() < removals) {
          assertThat(remove(store, key)).isEqualTo(old != null);
        } else {
          byte[] value = randomBytes(random, random.nextInt(200) == 0 ? 20_000 : 3);
          assertThat(put(store, key, value, step)).isEqualTo(old == null);
          model.put(ByteBuffer.wrap(key), new Stored(ByteBuffer.wrap(value), step));
        }
      }
      assertThat(store.size()).isEqualTo(model.size());
      if (phase >= 2) {
        snapshots.add(Map.entry(store.snapshot(), new HashMap<>(model)));
      }
    }
    for (var snapshot : snapshots) {
      var found = new HashMap<ByteBuffer, Stored>();
      snapshot.getKey().forEach(e -> found.put(ByteBuffer.wrap(e.copyKey()), Stored.of(e)));
      assertThat(found).isEqualTo(snapshot.getValue());
    }
  }

  @Property(tries = 10, seed = "42")
  void sortedKeysBehaveAsASortedSet(@ForAll long seed) {
    var random = new SplittableRandom(seed);
    Comparator<byte[]> order = random.nextBoolean() ? Arrays::compareUnsigned : Arrays::compare;
    var keys = randomKeys(random, random.nextBoolean() ? 600 : 50_000);
    var store = new PackedStore(seed);
    var model = new TreeSet<>(order);
    for (byte[] key : keys.subList(0, random.nextInt(keys.size()))) {
      put(store, key, key, 0);
      model.add(key);
    }
    var sorted = new SortedKeys(store.snapshot(), order);
    for (int phase = 0; phase < 6; phase++) {
      double additions = random.nextInt(3) / 2.0;
      for (int step = 0; step < 1_500; step++) {
        byte[] key = keys.get(random.nextInt(keys.size()));
        boolean present = random.nextDouble() < additions;
        sorted.set(key, present);
        model.remove(key);
        if (present) {
          model.add(key);
        }
        byte[] from = keys.get(random.nextInt(keys.size()));
        boolean inclusive = random.nextBoolean();
        boolean ascending = random.nextBoolean();
        var rest = (ascending ? model : model.descendingSet()).tailSet(from, inclusive).iterator();
        var next = sorted.next(from, inclusive, ascending);
        assertThat(next.isEmpty()).isEqualTo(!rest.hasNext());
        assertThat(next.stream().allMatch(found -> Arrays.equals(found, rest.next()))).isTrue();
      }
    }
    var all = new ArrayList<byte[]>();
    for (var next = sorted.next(null, true, true);
        !next.isEmpty();
        next = sorted.next(all.get(all.size() - 1), false, true)) {
      all.addAll(next);
    }
    assertThat(Arrays.deepEquals(all.toArray(), model.toArray())).isTrue();
  }

  @Test
  void staysWithinOneAndAHalfTimesItsRawBytesThroughOverwritesAndDeletes() {
    int keys = 1_000_000;
    var store = new PackedStore(1);
    var random = new SplittableRandom(1);
    var value = new byte[100];
    store.share();
    double worst = 0;
    for (int i = 0; i < 2_600_000; i++) {
      if (i < keys) {
        put(store, bytesOf(i), value, i);
      } else if (i < 2 * keys) {
        put(store, bytesOf(random.nextInt(keys)), value, i);
      } else {
        remove(store, bytesOf(i - 2 * keys));
      }
      if (store.size() >= 400_000) {
        worst = Math.max(worst, store.heldBytes() / (108.0 * store.size()));
      }
    }
    assertThat(worst).isBetween(1.0, 1.5);
    assertThat(store.snapshot().heldBytes()).isEqualTo(store.heldBytes());

    for (int i = 3; i < keys; i++) {
      remove(store, bytesOf(i));
    }
    assertThat(store.heldBytes()).isLessThan(4_096);
  }

  @Test
  void aWrongExpectationCostsLittleAndNothingOnceShared() {
    var store = new PackedStore(5);
    store.expect(Long.MAX_VALUE);
    for (int i = 0; i < 100_000; i++) {
      put(store, bytesOf(i), new byte[100], i);
    }
    assertThat(store.heldBytes()).isLessThan(100_000 * 260);

    store.share();
    assertThat(store.heldBytes()).isLessThan(100_000 * 150);
    assertThat(store.get(bytesOf(99_999), 0, 8).stamp()).isEqualTo(99_999);
  }

  @Test
  void valuesOfSeveralMegabytesWasteLittle() {
    var store = new PackedStore(2);
    store.share();
    for (int i = 0; i < 60; i++) {
      var value = new byte[4_200_000 + i];
      value[value.length - 1] = (byte) i;
      put(store, bytesOf(i % 12), value, i);
      put(store, bytesOf(100 + i), new byte[10], i);
    }
    for (int i = 48; i < 60; i++) {
      var value = Stored.of(store.get(bytesOf(i % 12), 0, 8)).value();
      assertThat(value.remaining()).isEqualTo(4_200_000 + i);
      assertThat(value.get(value.limit() - 1)).isEqualTo((byte) i);
    }
    assertThat(store.heldBytes()).isLessThan(12 * 4_200_000L * 6 / 5);
  }

  @Test
  void patternedKeysSpreadAsRandomOnesDo() {
    List<IntFunction<byte[]>> patterns =
        List.of(
            PackedStoreTest::bytesOf,
            i -> bytesOf((long) i << 40),
            i -> ByteBuffer.allocate(4).putInt(i).array(),
            i -> Arrays.copyOfRange(bytesOf(i), 5, 8),
            i -> ByteBuffer.allocate(16).putLong(i).putLong(i).array(),
            i -> ByteBuffer.allocate(70).putInt(i % 60, i | 0x01000001).putInt(64, i).array(),
            PackedStoreTest::sameStringHash);
    for (var pattern : patterns) {
      var store = new PackedStore(3);
      var buckets = new int[1_024];
      var hashes = new HashSet<Integer>();
      for (int i = 0; i < 65_536; i++) {
        byte[] key = pattern.apply(i);
        int hash = store.hash(key, 0, key.length);
        hashes.add(hash);
        buckets[hash >>> (KeyHash.BITS - 10)]++;
      }
      assertThat(hashes.size()).isGreaterThan(65_500);
      assertThat(Arrays.stream(buckets).max().orElseThrow()).isLessThan(110);
    }
  }

  @Test
  void readersBesideTheWriterSeeEveryStandingKeyWholeAndNeverOlder() {
    int standing = 200;
    var store = new PackedStore(4);
    for (int key = 0; key < standing; key++) {
      put(store, bytesOf(key), bytesOf(key), 0);
    }
    store.share();
    var writing = new AtomicBoolean(true);
    Runnable reader =
        () -> {
          var seen = new long[standing];
          do {
            for (int key = 0; key < standing; key++) {
              var stored = Stored.of(store.get(bytesOf(key), 0, 8));
              if (stored.stamp() < seen[key] || stored.value().getLong() != key + stored.stamp()) {
                throw new AssertionError("Key " + key + " held " + stored + " after " + seen[key]);
              }
              seen[key] = stored.stamp();
            }
          } while (writing.get());
        };
    var threads = Executors.newFixedThreadPool(3);
    var readers = new CompletableFuture<?>[3];
    Arrays.setAll(readers, i -> CompletableFuture.runAsync(reader, threads));
    try {
      for (int step = 1; step < 1_500_000; step++) {
        int key = step % standing;
        put(store, bytesOf(key), bytesOf(key + step), step);
        // Other keys come and go in waves, so that the index grows and shrinks.
        byte[] passing = bytesOf(standing + step % 1_000);
        if (step / 1_000 % 2 == 0) {
          put(store, passing, new byte[step % 50], step);
        } else {
          remove(store, passing);
        }
      }
    } finally {
      writing.set(false);
      threads.shutdown();
    }
    CompletableFuture.allOf(readers).join();
  }

  /** "Aa" and "BB" add the same to a polynomial hash. */
  private static byte[] sameStringHash(int bits) {
    var key = ByteBuffer.allocate(32);
    for (int bit = 0; bit < 16; bit++) {
      key.put((bits >> bit & 1) == 0 ? new byte[] {'A', 'a'} : new byte[] {'B', 'B'});
    }
    return key.array();
  }

  private static List<byte[]> randomKeys(SplittableRandom random, int count) {
    var keys = new ArrayList<byte[]>();
    for (int i = 0; i < count; i++) {
      keys.add(randomBytes(random, 24));
    }
    return keys;
  }

  /** One in twenty has a length near that at which an entry's header changes form. */
  private static byte[] randomBytes(SplittableRandom random, int bound) {
    var bytes =
        new byte[random.nextInt(20) == 0 ? random.nextInt(253, 258) : random.nextInt(bound)];
    random.nextBytes(bytes);
    return bytes;
  }

  private static byte[] bytesOf(long number) {
    return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
  }

  private static boolean put(PackedStore store, byte[] key, byte[] value, long stamp) {
    byte[] both = ByteBuffer.allocate(key.length + value.length).put(key).put(value).array();
    int hash = store.hash(key, 0, key.length);
    return store.put(hash, both, 0, key.length, key.length, value.length, stamp);
  }

  private static boolean remove(PackedStore store, byte[] key) {
    return store.remove(store.hash(key, 0, key.length), key, 0, key.length);
  }
}
