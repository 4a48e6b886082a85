package dev.suvanto.server.browse;

import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.Table;
import dev.suvanto.admin.TopicDescription;
import dev.suvanto.server.endpoint.ExistingTopic;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletionStage;

/**
 * Keeps the tables that were last asked about in memory, so that each request need not load its
 * own. The size of a topic's log stands for that of its table. Thread-safe.
 */
final class LoadedTables {
  private static final int MAX_TABLES = 16;

  /** An engine that is started again has its topics' ids, but not its tables. */
  private record Key(Suvanto engine, UUID topic) {}

  private record Kept(Table<?, ?> table, long bytes, long usedAtNanos) {}

  private final long maxBytes;
  private final Duration lease;

  /** The one that was used longest ago comes first. */
  private final Map<Key, Kept> kept = new LinkedHashMap<>();

  LoadedTables(long maxBytes, Duration lease) {
    this.maxBytes = maxBytes;
    this.lease = lease;
  }

  /** Gives a handle of the request's own, since only a new one waits for the latest writes. */
  CompletionStage<Table<byte[], byte[]>> open(Suvanto engine, String topic, Errand errand) {
    return engine
        .admin()
        .describeTopic(topic)
        .thenCompose(
            found -> {
              keep(engine, found);
              Table<byte[], byte[]> table = engine.table(ExistingTopic.stored(topic));
              errand.over().thenRun(table::close);
              return table.ready();
            });
  }

  private synchronized void keep(Suvanto engine, TopicDescription topic) {
    String name = topic.topic().name();
    long bytes = topic.sizeBytes();
    if (bytes > maxBytes) {
      throw new RefusedException(
          RefusedException.Reason.TOO_LARGE,
          "Topic '%s' has %d bytes, and tables read over HTTP may take %d, so it was not loaded. Search its records by key, compact it, or raise suvanto.http.table-heap-share."
              .formatted(name, bytes, maxBytes));
    }
    var key = new Key(engine, topic.topic().id());
    Kept before = kept.remove(key);
    while (kept.size() >= MAX_TABLES
        || bytes + kept.values().stream().mapToLong(Kept::bytes).sum() > maxBytes) {
      dropEldest();
    }
    Table<?, ?> table = before == null ? engine.table(ExistingTopic.stored(name)) : before.table();
    kept.put(key, new Kept(table, bytes, System.nanoTime()));
  }

  synchronized void expire() {
    while (!kept.isEmpty()
        && System.nanoTime() - kept.values().iterator().next().usedAtNanos() > lease.toNanos()) {
      dropEldest();
    }
  }

  synchronized void clear() {
    while (!kept.isEmpty()) {
      dropEldest();
    }
  }

  private void dropEldest() {
    var eldest = kept.values().iterator();
    eldest.next().table().close();
    eldest.remove();
  }
}
