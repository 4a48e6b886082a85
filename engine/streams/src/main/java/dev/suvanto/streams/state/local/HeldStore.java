package dev.suvanto.streams.state.local;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.codec.Shapes;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.cache.Cache;
import dev.suvanto.streams.state.rows.Checkpoint;
import dev.suvanto.streams.state.rows.HeapStore;
import dev.suvanto.streams.state.rows.Layout;
import dev.suvanto.streams.state.rows.Rows;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongConsumer;

/** A restored store in the hands of its task. */
final class HeldStore {
  private static final long NEVER = -1;

  final Cache<?, ?, ?> cache;
  final Rows rows;

  private final String changelog;
  private final long expiryMs;
  private final LongConsumer onWrite;
  private Checkpoint reached;

  private HeldStore(
      StoreSpec<?> spec,
      Cache<?, ?, ?> cache,
      Rows rows,
      String changelog,
      Checkpoint reached,
      LongConsumer onWrite) {
    this.cache = cache;
    this.rows = rows;
    this.changelog = changelog;
    this.reached = reached;
    this.onWrite = onWrite;
    expiryMs = spec.expiry().map(MILLISECONDS::convert).orElse(NEVER);
  }

  static HeldStore of(EngineContext context, StoreSpec<?> spec, Copy copy, Copy.Restored restored) {
    var rows = restored.rows();
    PartitionId id = restored.changelog();
    return new HeldStore(
        spec,
        Cache.of(spec, rows, context.shapes(), context.stage().random().nextLong()),
        rows,
        id.topic(),
        restored.reached(),
        copy::wrote);
  }

  /** An empty store on the heap, whose changelog is named after it. */
  static HeldStore detached(StoreSpec<?> spec) {
    var rows = new Rows(spec.name(), new Layout(spec), new HeapStore(0));
    Shapes none = hash -> Optional.empty();
    var start = new Checkpoint(new UUID(0, 0), LogPosition.at(0), 0);
    return new HeldStore(
        spec, Cache.of(spec, rows, none, 0), rows, spec.name(), start, bytes -> {});
  }

  void advance(long watermarkMs) {
    if (expiryMs != NEVER && watermarkMs > Long.MIN_VALUE + expiryMs) {
      cache.expireBefore(watermarkMs - expiryMs);
    }
  }

  void flush(ChangelogWriter writer) {
    cache.flush((key, value, timestampMs) -> writer.write(changelog, key, value, timestampMs));
  }

  void committed(Function<String, LogPosition> ends) {
    var changes = cache.oldestFlush();
    if (!changes.isEmpty()) {
      var next = ends.apply(changelog);
      reached = new Checkpoint(reached.topicId(), next, reached.tombstoneHorizon());
      rows.write(changes, reached);
      onWrite.accept(Copy.bytesOf(changes));
    }
    cache.committed();
  }
}
