package dev.suvanto.server.browse;

import static java.util.concurrent.CompletableFuture.completedStage;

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
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the tables that were last asked about in memory, so that each request need not load its
 * own, and keeps all that are loaded within one budget. The size of a topic's records stands for
 * that of its table. Thread-safe.
 */
final class LoadedTables {
  private static final int MAX_TABLES = 16;

  /** An engine that is started again has its topics' ids, but not its tables. */
  private record Key(Suvanto engine, UUID topic) {}

  private static final class Kept {
    final String topic;
    final Table<?, ?> table;

    /** The size of its records over that of their log. */
    final double expansion;

    long bytes;
    long usedAtNanos;
    int readers;
    boolean measuring;

    Kept(Suvanto engine, String topic, double expansion) {
      this.topic = topic;
      table = engine.table(ExistingTopic.stored(topic));
      this.expansion = expansion;
    }
  }

  private final long maxBytes;
  private final Duration lease;

  /** The one that was asked about longest ago comes first. */
  private final Map<Key, Kept> kept = new LinkedHashMap<>();

  /** Of past states, each of which is its reader's own. */
  private long copiedBytes;

  LoadedTables(long maxBytes, Duration lease) {
    this.maxBytes = maxBytes;
    this.lease = lease;
  }

  /** Gives a handle of the request's own, since only a new one waits for the latest writes. */
  CompletionStage<Table<byte[], byte[]>> open(Suvanto engine, String topic, Errand errand) {
    return hold(engine, topic, /* copies= */ false, errand, errand.over())
        .thenCompose(
            held -> {
              Table<byte[], byte[]> table = engine.table(ExistingTopic.stored(topic));
              errand.over().thenRun(table::close);
              return table.ready();
            });
  }

  /** Starts to load a table, and counts it, twice if its reader copies it, until that is over. */
  CompletionStage<Void> hold(
      Suvanto engine, String topic, boolean copies, Errand errand, CompletionStage<?> over) {
    return ExistingTopic.describe(engine, topic)
        .thenCompose(
            found -> {
              var key = new Key(engine, found.topic().id());
              Kept known = find(key);
              var expansion =
                  known == null
                      ? Expansion.of(engine, found, maxBytes, errand)
                      : completedStage(known.expansion);
              return expansion.thenAccept(ratio -> over.thenRun(keep(key, found, ratio, copies)));
            });
  }

  private synchronized @Nullable Kept find(Key key) {
    return kept.get(key);
  }

  /** Gives what ends the hold. */
  private synchronized Runnable keep(
      Key key, TopicDescription topic, double expansion, boolean copies) {
    String name = topic.topic().name();
    long bytes = sizeOf(topic, expansion);
    if (bytes > maxBytes) {
      throw new RefusedException(
          RefusedException.Reason.TOO_LARGE,
          "Topic '%s' has at least %d bytes, and tables read over HTTP may take %d, so it was not loaded. Search its records by key, compact it, or raise suvanto.http.table-heap-share."
              .formatted(name, bytes, maxBytes));
    }
    long copy = copies ? bytes : 0;
    Kept before = kept.get(key);
    Predicate<Kept> other = each -> each != before;
    long room = maxBytes - copiedBytes - copy - bytes;
    if (bytesOf(other.and(each -> each.readers > 0)) > room) {
      throw new RefusedException(
          RefusedException.Reason.UNAVAILABLE,
          "Topic '%s' needs %d bytes as a table, and does not fit beside those that are being read. Try later, or raise suvanto.http.table-heap-share."
              .formatted(name, bytes + copy));
    }
    kept.remove(key);
    drop(idle -> kept.size() >= MAX_TABLES || bytesOf(other) > room);
    Kept held = before == null ? new Kept(key.engine(), name, expansion) : before;
    kept.put(key, held);
    held.bytes = bytes;
    held.readers++;
    copiedBytes += copy;
    return () -> release(held, copy);
  }

  private synchronized void release(Kept held, long copy) {
    held.readers--;
    held.usedAtNanos = System.nanoTime();
    copiedBytes -= copy;
  }

  private long bytesOf(Predicate<Kept> counted) {
    return kept.values().stream().filter(counted).mapToLong(each -> each.bytes).sum();
  }

  private static long sizeOf(TopicDescription topic, double expansion) {
    return (long) Math.ceil(expansion * (double) topic.sizeBytes());
  }

  synchronized long loadedBytes() {
    return copiedBytes + bytesOf(any -> true);
  }

  /** A table follows its topic, so one that nobody asks about can still outgrow the budget. */
  synchronized void review() {
    drop(idle -> System.nanoTime() - idle.usedAtNanos > lease.toNanos());
    Map.copyOf(kept)
        .forEach(
            (key, each) -> {
              if (!each.measuring) {
                each.measuring = true;
                key.engine()
                    .admin()
                    .describeTopic(each.topic)
                    .whenComplete((topic, failure) -> resize(each, topic));
              }
            });
  }

  private synchronized void resize(Kept measured, @Nullable TopicDescription topic) {
    measured.measuring = false;
    if (topic == null) {
      drop(measured::equals);
    } else {
      measured.bytes = sizeOf(topic, measured.expansion);
      drop(idle -> idle.bytes > maxBytes);
      drop(idle -> loadedBytes() > maxBytes);
    }
  }

  synchronized void clear() {
    kept.values().forEach(each -> each.table.close());
    kept.clear();
  }

  /** One that is being read would stay in the heap all the same. */
  private void drop(Predicate<Kept> due) {
    for (var each = kept.values().iterator(); each.hasNext(); ) {
      Kept next = each.next();
      if (next.readers == 0 && due.test(next)) {
        next.table.close();
        each.remove();
      }
    }
  }
}
