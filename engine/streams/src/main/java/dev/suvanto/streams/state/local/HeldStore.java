package dev.suvanto.streams.state.local;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.PartitionInfo;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.codec.Shapes;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.cache.Cache;
import dev.suvanto.streams.state.rows.Checkpoint;
import dev.suvanto.streams.state.rows.HeapStore;
import dev.suvanto.streams.state.rows.Layout;
import dev.suvanto.streams.state.rows.Rows;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.function.IntSupplier;
import java.util.function.LongConsumer;
import java.util.function.ToLongFunction;

/** A restored store in the hands of its task. */
final class HeldStore {
  private static final long NEVER = -1;

  final Cache<?, ?, ?> cache;
  final Rows rows;

  private final String changelog;
  private final long expiryMs;
  private final IntSupplier leaderEpoch;
  private final LongConsumer onWrite;
  private final Queue<Integer> epochsOfFlushes = new ArrayDeque<>();
  private Checkpoint reached;

  private HeldStore(
      StoreSpec<?> spec,
      Cache<?, ?, ?> cache,
      Rows rows,
      String changelog,
      Checkpoint reached,
      IntSupplier leaderEpoch,
      LongConsumer onWrite) {
    this.cache = cache;
    this.rows = rows;
    this.changelog = changelog;
    this.reached = reached;
    this.leaderEpoch = leaderEpoch;
    this.onWrite = onWrite;
    expiryMs = spec.expiry().map(MILLISECONDS::convert).orElse(NEVER);
  }

  static HeldStore of(EngineContext context, StoreSpec<?> spec, Copy copy, Copy.Restored restored) {
    var rows = restored.rows();
    PartitionId id = restored.changelog();
    var catalog = context.node().catalog();
    return new HeldStore(
        spec,
        Cache.of(spec, rows, context.shapes(), context.stage().random().nextLong()),
        rows,
        id.topic(),
        restored.reached(),
        () -> catalog.state().partition(id).map(PartitionInfo::leaderEpoch).orElse(0),
        copy::wrote);
  }

  /** An empty store on the heap, whose changelog is named after it. */
  static HeldStore detached(StoreSpec<?> spec) {
    var rows = new Rows(spec.name(), new Layout(spec), new HeapStore(0));
    Shapes none = hash -> Optional.empty();
    var start = new Checkpoint(new UUID(0, 0), LogPosition.at(0), 0);
    return new HeldStore(
        spec, Cache.of(spec, rows, none, 0), rows, spec.name(), start, () -> 0, bytes -> {});
  }

  void advance(long watermarkMs) {
    if (expiryMs != NEVER && watermarkMs > Long.MIN_VALUE + expiryMs) {
      cache.expireBefore(watermarkMs - expiryMs);
    }
  }

  void flush(ChangelogWriter writer) {
    // The records will lie in this epoch or a later one. If later, the checkpoint looks like one in
    // a log that was cut, which costs a rebuild; it can never hide a cut.
    epochsOfFlushes.add(leaderEpoch.getAsInt());
    cache.flush((key, value, timestampMs) -> writer.write(changelog, key, value, timestampMs));
  }

  void committed(ToLongFunction<String> lastOffsets) {
    int epoch = epochsOfFlushes.remove();
    var changes = cache.oldestFlush();
    if (!changes.isEmpty()) {
      var next = new LogPosition(lastOffsets.applyAsLong(changelog) + 1, epoch);
      reached = new Checkpoint(reached.topicId(), next, reached.tombstoneHorizon());
      rows.write(changes, reached);
      onWrite.accept(Copy.bytesOf(changes));
    }
    cache.committed();
  }

  void rollback() {
    epochsOfFlushes.clear();
    cache.rollback();
  }
}
