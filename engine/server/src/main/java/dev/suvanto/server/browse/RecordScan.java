package dev.suvanto.server.browse;

import dev.suvanto.Entry;
import dev.suvanto.Start;
import dev.suvanto.Suvanto;
import dev.suvanto.server.api.RecordCalls.Page;
import dev.suvanto.server.api.RecordCalls.PageQuery;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.javadsl.Source;

/** Puts one page together from a scan of each partition. */
final class RecordScan {
  /** A page ends with the record that takes it past this. */
  static final long PAGE_BYTES = 2 << 20;

  private final Extent extent;
  private final Bookmark place;
  private final boolean backward;
  private final int limit;
  private List<Entry<byte[], byte[]>> chosen = List.of();
  private long scanned;

  private RecordScan(Extent extent, Bookmark place, boolean backward, int limit) {
    this.extent = extent;
    this.place = place;
    this.backward = backward;
    this.limit = limit;
  }

  /** The partitions that have anything ahead share {@code scanBytes}. */
  static CompletionStage<Page> page(
      Suvanto engine, String topic, PageQuery query, long scanBytes, Errand errand) {
    var view = new View(engine, query);
    int limit = View.limitOf(query.limit());
    var whole = new PartitionScan.Search(view.having(query.key()), limit, scanBytes);
    return Extent.of(engine, topic, query)
        .thenCompose(
            extent ->
                extent
                    .start(query.backward() ? Start.newest() : Start.oldest(), errand)
                    .thenApply(start -> new RecordScan(extent, start, query.backward(), limit)))
        .thenCompose(scan -> scan.run(whole, view, errand));
  }

  private CompletionStage<Page> run(PartitionScan.Search whole, View view, Errand errand) {
    if (!backward) {
      extent.requireKept(place);
    }
    String start = place.toString();
    List<Integer> open = extent.partitions().stream().filter(this::hasMore).toList();
    long share = Math.max(1, whole.budgetBytes() / Math.max(1, open.size()));
    var search = new PartitionScan.Search(whole.wanted(), limit, share);
    var scans =
        Source.from(open)
            .map(index -> new PartitionScan(extent, index, place.offset(index), search, errand))
            .mapAsync(Extent.PARALLELISM, scan -> backward ? scan.backward() : scan.forward());
    return errand
        .run(scans, Sink.<PartitionScan>foreach(this::merge))
        .thenApply(
            done ->
                new Page(
                    chosen.stream().map(view::record).toList(),
                    scanned,
                    open.stream().anyMatch(this::hasMore),
                    place.toString(),
                    start));
  }

  private boolean hasMore(int partition) {
    var log = extent.log(partition);
    long at = place.offset(partition);
    return backward ? at > log.startOffset() : at < log.stableOffset();
  }

  /** Timestamps may run either way within a partition, so only the heads are ever compared. */
  private void merge(PartitionScan scan) {
    scanned += scan.scanned;
    place.move(scan.partition, scan.reached);
    var earlier = new ArrayDeque<>(chosen);
    var fresh = new ArrayDeque<>(scan.found);
    var merged = new ArrayList<Entry<byte[], byte[]>>();
    long bytes = 0;
    while (merged.size() < limit && bytes < PAGE_BYTES && earlier.size() + fresh.size() > 0) {
      boolean takesFresh =
          earlier.isEmpty() || (!fresh.isEmpty() && precedes(fresh.element(), earlier.element()));
      var entry = (takesFresh ? fresh : earlier).remove();
      merged.add(entry);
      bytes += View.weightOf(entry);
    }
    earlier.forEach(this::leave);
    fresh.forEach(this::leave);
    chosen = merged;
  }

  private boolean precedes(Entry<?, ?> one, Entry<?, ?> other) {
    return backward
        ? one.timestampMs() > other.timestampMs()
        : one.timestampMs() < other.timestampMs();
  }

  /** Leaves a record to the next page. */
  private void leave(Entry<?, ?> entry) {
    long at = place.offset(entry.partition());
    place.move(
        entry.partition(),
        backward ? Math.max(at, entry.offset() + 1) : Math.min(at, entry.offset()));
  }
}
