package dev.suvanto.engine.table;

import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.engine.store.PackedStore;
import dev.suvanto.engine.table.RawChange.Cause;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * For a topic in which a key may have records in several partitions, because partitions were added
 * or a sender chose one. Each partition's last record of the key is a {@link Version}, and the best
 * version decides. All versions are kept, tombstones too, for as long as the log keeps them, so the
 * outcome depends only on the log, and not on the order in which its partitions were read.
 */
final class ScatteredContents extends Contents {
  /** The winning versions that are tombstones, by key. The other winners are in the main store. */
  private final PackedStore deletions;

  /** The other versions, by key and partition. */
  private final PackedStore losers;

  private final Floor unpurged;

  ScatteredContents(Layout layout, long seed) {
    super(layout, seed);
    deletions = new PackedStore(seed + 1);
    losers = new PackedStore(seed + 2);
    unpurged = new Floor(layout.partitions());
  }

  @Override
  boolean apply(int partition, RecordRun run, @Nullable List<RawChange> changes) {
    for (int i = 0; i < run.count; i++) {
      byte[] key = run.copyKey(i);
      var version =
          new Version(partition, run.offsets[i], run.timestampsMs[i], run.copyValue(i), false);
      if (run.isTombstone(i)) {
        unpurged.holds(partition, version.offset());
      }
      var old = winnerOf(key);
      if (enter(key, version, old) && changes != null) {
        var cause = new Cause(partition, version.offset());
        report(key, old == null ? null : old.value(), cause, changes);
      }
    }
    return true;
  }

  /** Takes in a version, and says whether the key has a new winner. */
  private boolean enter(byte[] key, Version version, @Nullable Version winner) {
    if (winner == null) {
      crown(key, version);
    } else if (winner.partition() == version.partition()) {
      if (winner.contested() && version.timestampMs() < winner.timestampMs()) {
        put(losers, loserKey(key, version.partition()), version);
        elect(key);
      } else {
        crown(key, version.contested(winner.contested()));
      }
    } else if (version.beats(winner, homeOf(key))) {
      remove(losers, loserKey(key, version.partition()));
      put(losers, loserKey(key, winner.partition()), winner);
      crown(key, version.contested(true));
    } else {
      put(losers, loserKey(key, version.partition()), version);
      if (!winner.contested()) {
        crown(key, winner.contested(true));
      }
      return false;
    }
    return true;
  }

  /** Replaces the winner by the best of the losers, if there is any. */
  private void elect(byte[] key) {
    Version best = null;
    int candidates = 0;
    int home = homeOf(key);
    for (int partition = 0; partition < layout.partitions(); partition++) {
      var candidate = find(losers, loserKey(key, partition));
      if (candidate != null) {
        candidates++;
        best = best == null || candidate.beats(best, home) ? candidate : best;
      }
    }
    if (best == null) {
      forget(key);
    } else {
      remove(losers, loserKey(key, best.partition()));
      crown(key, best.contested(candidates > 1));
    }
  }

  private void crown(byte[] key, Version winner) {
    int hash = store.hash(key, 0, key.length);
    if (winner.value() == null) {
      put(deletions, key, winner);
      hide(hash, key, 0, key.length);
    } else {
      remove(deletions, key);
      byte[] packed = winner.packAfter(key);
      show(hash, packed, 0, key.length, key.length, packed.length - key.length, winner.offset());
    }
  }

  private void forget(byte[] key) {
    remove(deletions, key);
    hide(store.hash(key, 0, key.length), key, 0, key.length);
  }

  @Override
  void observe(int partition, PartitionStatus status) {
    super.observe(partition, status);
    unpurged.raise(partition, Math.max(status.startOffset(), status.tombstoneHorizon()));
  }

  @Override
  boolean needsExpiry() {
    return super.needsExpiry() || unpurged.isPassed();
  }

  @Override
  void sweep() {
    retained.beginSweep();
    unpurged.beginSweep();
    for (var entry : losers.snapshot()) {
      if (!keeps(Version.of(entry))) {
        remove(losers, entry.copyKey());
      }
    }
    for (var winners : List.of(store.snapshot(), deletions.snapshot())) {
      for (var entry : winners) {
        var winner = Version.of(entry);
        if (keeps(winner)) {
          continue;
        }
        if (winner.contested()) {
          elect(entry.copyKey());
        } else {
          forget(entry.copyKey());
        }
      }
    }
  }

  private boolean keeps(Version version) {
    var floor = version.value() == null ? unpurged : retained;
    return floor.keeps(version.partition(), version.offset());
  }

  private @Nullable Version winnerOf(byte[] key) {
    var shown = find(store, key);
    return shown != null ? shown : find(deletions, key);
  }

  private int homeOf(byte[] key) {
    return layout.home(key, 0, key.length);
  }

  private static byte[] loserKey(byte[] key, int partition) {
    return ByteBuffer.allocate(key.length + Integer.BYTES).put(key).putInt(partition).array();
  }

  private static @Nullable Version find(PackedStore versions, byte[] key) {
    var entry = versions.get(key, 0, key.length);
    return entry == null ? null : Version.of(entry);
  }

  private static void put(PackedStore versions, byte[] key, Version version) {
    byte[] packed = version.packAfter(key);
    int hash = versions.hash(key, 0, key.length);
    int length = packed.length - key.length;
    versions.put(hash, packed, 0, key.length, key.length, length, version.offset());
  }

  private static void remove(PackedStore versions, byte[] key) {
    versions.remove(versions.hash(key, 0, key.length), key, 0, key.length);
  }
}
