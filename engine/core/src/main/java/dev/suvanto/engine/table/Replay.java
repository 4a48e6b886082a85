package dev.suvanto.engine.table;

import dev.suvanto.actors.partition.FetchRequest;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.FetchResult.Fetched;
import dev.suvanto.actors.partition.Isolation;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.engine.table.RecordRun.Filter;
import dev.suvanto.persistence.batch.Batch;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One reading of a topic, from its oldest records on, into fresh {@link Contents}. It belongs to an
 * actor, which hands it back its events. If the log changes in a way that reading on cannot make up
 * for, the actor drops it and starts another.
 */
final class Replay {
  private static final int MIN_FETCH_BYTES = 16 << 10;
  private static final long UNKNOWN = -1;

  /** Something that a partition said. */
  sealed interface Event {
    int partition();
  }

  record Answered(int partition, FetchResult result) implements Event {}

  record Described(int partition, PartitionStatus status) implements Event {}

  /** An event, and the replay that it is for, which may since have been dropped. */
  record Heard(Replay replay, Event event) implements TableActor.Command, HistoryActor.Command {}

  enum Verdict {
    GOES_ON,
    /** The contents may hold what the log has since taken back. */
    STALE,
    /** A record lay outside its key's partition, which the layout does not allow for. */
    SCATTERED
  }

  private static final class Progress {
    final int partition;
    LogPosition next = LogPosition.OLDEST;
    Cancellable fetch = Cancellable.NOTHING;
    boolean waitsForMore;
    long tombstoneHorizon;

    /** The furthest among the leaders that have answered, as each compacts by itself. */
    long snapshotEndOffset;

    /** The stable offset when the partition was first heard from. */
    long loadedAt = UNKNOWN;

    /**
     * Every record before this has been taken in, or else a later one of its key has. Within a
     * snapshot that cannot be said, as a key's surviving record may still lie ahead.
     */
    long settled = UNKNOWN;

    Progress(int partition) {
      this.partition = partition;
    }

    boolean isLoaded() {
      return loadedAt != UNKNOWN && settled >= loadedAt;
    }
  }

  private final TopicSource source;
  private final Contents contents;
  private final Filter filter;
  private final Address<Heard> owner;
  private final List<Progress> partitions;
  private final Queue<Progress> behind = new ArrayDeque<>();
  private final RecordRun run = new RecordRun();
  private final boolean follows;
  private int inFlight;
  private int loading;

  /** A replay of all records goes on as the log grows. One with a filter ends once it is loaded. */
  Replay(TopicSource source, Layout layout, Filter filter, Address<Heard> owner) {
    this.source = source;
    this.filter = filter;
    this.owner = owner;
    contents = Contents.create(layout, source.stage().random().nextLong());
    follows = filter.equals(Filter.ALL);
    partitions = IntStream.range(0, layout.partitions()).mapToObj(Progress::new).toList();
    byte[] key = filter.key();
    if (key != null && !layout.scattered()) {
      behind.add(partitions.get(layout.home(key, 0, key.length)));
    } else {
      behind.addAll(partitions);
    }
    loading = behind.size();
  }

  Replay start() {
    fetchMore();
    return this;
  }

  Contents contents() {
    return contents;
  }

  /** Whether the contents hold all that was committed before this replay started. */
  boolean isLoaded() {
    return loading == 0;
  }

  /** Whether the contents hold all that lies before an offset. */
  boolean hasReached(int partition, long offset) {
    return isLoaded() && partitions.get(partition).settled >= offset;
  }

  /** Throws the partition's fault if it can be read no more. */
  Verdict hear(Event event, @Nullable List<RawChange> changes) {
    if (event instanceof Described described) {
      contents.observe(event.partition(), described.status());
      return Verdict.GOES_ON;
    }
    var result = ((Answered) event).result();
    if (result instanceof FetchResult.Failed failed) {
      throw failed.fault();
    }
    return result instanceof Fetched fetched
        ? onFetched(partitions.get(event.partition()), fetched, changes)
        : Verdict.STALE;
  }

  /**
   * If a fetch that did not wait has failed, asks again as one that does: only a trouble that
   * cannot pass fails such a fetch. Says whether the event was that.
   */
  boolean sitsOut(Event event) {
    var progress = partitions.get(event.partition());
    if (event instanceof Answered answered
        && answered.result() instanceof FetchResult.Failed
        && !progress.waitsForMore) {
      inFlight--;
      awaitMore(progress);
      fetchMore();
      return true;
    }
    return false;
  }

  void cancel() {
    partitions.forEach(progress -> progress.fetch.cancel());
  }

  private Verdict onFetched(Progress progress, Fetched fetched, @Nullable List<RawChange> changes) {
    var status = fetched.status();
    if (progress.loadedAt == UNKNOWN) {
      progress.loadedAt = status.stableOffset();
      contents.store.expect(recordsIn(fetched));
    } else if (status.tombstoneHorizon()
        > Math.max(progress.tombstoneHorizon, progress.next.offset())) {
      return Verdict.STALE;
    }
    // The next fetch goes out first, so that it is read while this one is taken in.
    advance(progress, fetched.next(), status);
    contents.observe(progress.partition, status);
    for (var batch : fetched.batches()) {
      var records = batch.records();
      while (run.fill(records, fetched.fromOffset(), filter)) {
        if (!contents.take(progress.partition, run, changes)) {
          return Verdict.SCATTERED;
        }
      }
    }
    return Verdict.GOES_ON;
  }

  /** A guess at how many records the partition holds, from its first few. */
  private static long recordsIn(Fetched first) {
    long records = first.batches().stream().mapToLong(Batch::recordCount).sum();
    long sizeBytes = first.batches().stream().mapToLong(Batch::sizeBytes).sum();
    return (long) ((double) first.status().sizeBytes() * records / Math.max(sizeBytes, 1));
  }

  private void advance(Progress progress, LogPosition next, PartitionStatus status) {
    boolean wasLoaded = progress.isLoaded();
    progress.next = next;
    progress.tombstoneHorizon = status.tombstoneHorizon();
    progress.snapshotEndOffset = Math.max(progress.snapshotEndOffset, status.snapshotEndOffset());
    if (next.offset() >= Math.min(progress.snapshotEndOffset, status.stableOffset())) {
      progress.settled = next.offset();
    }
    if (progress.isLoaded() && !wasLoaded) {
      loading--;
    }
    if (!progress.waitsForMore) {
      inFlight--;
    }
    if (follows && next.offset() >= status.stableOffset()) {
      awaitMore(progress);
    } else if (follows || !progress.isLoaded()) {
      behind.add(progress);
    }
    fetchMore();
  }

  private void fetchMore() {
    while (inFlight < source.settings().fetchesInFlight() && !behind.isEmpty()) {
      inFlight++;
      fetch(behind.remove(), source.settings().fetchBytes(), false);
    }
  }

  /** All partitions may wait at once, so they share the credit of the fetches in flight. */
  private void awaitMore(Progress progress) {
    var settings = source.settings();
    long share = (long) settings.fetchBytes() * settings.fetchesInFlight() / partitions.size();
    fetch(progress, (int) Math.min(Math.max(share, MIN_FETCH_BYTES), settings.fetchBytes()), true);
    // A waiting fetch hears of retention and purges, but not of those just before it arrived.
    int partition = progress.partition;
    source
        .glance(partition)
        .thenAccept(status -> owner.tell(new Heard(this, new Described(partition, status))));
  }

  private void fetch(Progress progress, int creditBytes, boolean waits) {
    int partition = progress.partition;
    progress.waitsForMore = waits;
    progress.fetch =
        source.fetch(
            partition,
            new FetchRequest(progress.next, creditBytes, Isolation.COMMITTED, waits),
            result -> owner.tell(new Heard(this, new Answered(partition, result))));
  }
}
