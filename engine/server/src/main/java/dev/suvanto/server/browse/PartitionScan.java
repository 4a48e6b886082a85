package dev.suvanto.server.browse;

import static java.util.concurrent.CompletableFuture.completedStage;

import dev.suvanto.Entry;
import dev.suvanto.Reader;
import dev.suvanto.Start;
import dev.suvanto.admin.TopicDescription.Log;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.apache.pekko.stream.javadsl.Sink;

/**
 * Looks through one partition for up to a page of records, within a budget, and always gets
 * somewhere. A log can only be read forward, so to go backward it reads one stretch of offsets
 * after another. Stretches grow while they hold too little, as they do after compaction, and one
 * that overruns the budget is dropped for a shorter one.
 */
final class PartitionScan {
  private static final int GROWTH = 8;

  /**
   * What to look for.
   *
   * @param budgetBytes how much to look at, by {@link View#weightOf}
   */
  record Search(Predicate<Entry<byte[], byte[]>> wanted, int limit, long budgetBytes) {}

  final int partition;

  /** In the direction of reading. */
  final List<Entry<byte[], byte[]>> found = new ArrayList<>();

  /** All that is wanted between the start and this place is in {@link #found}. */
  long reached;

  long scanned;

  private final Reader<byte[], byte[]> reader;
  private final Log log;
  private final Search search;
  private final Errand errand;
  private long foundBytes;
  private long scannedBytes;
  private boolean stopped;

  PartitionScan(Extent extent, int partition, long start, Search search, Errand errand) {
    this.partition = partition;
    this.search = search;
    this.errand = errand;
    reader = extent.reader().partitions(partition).stopAtEnd();
    log = extent.log(partition);
    reached = start;
  }

  CompletionStage<PartitionScan> forward() {
    return read(reader, reached, log.stableOffset(), this::takeNext)
        .thenApply(
            done -> {
              reached = stopped ? reached : Math.max(reached, log.stableOffset());
              return this;
            });
  }

  private boolean takeNext(Entry<byte[], byte[]> entry) {
    long bytes = View.weightOf(entry);
    scanned++;
    scannedBytes += bytes;
    reached = entry.offset() + 1;
    if (search.wanted().test(entry)) {
      found.add(entry);
      foundBytes += bytes;
    }
    stopped = isFull() || scannedBytes >= search.budgetBytes();
    return !stopped;
  }

  CompletionStage<PartitionScan> backward() {
    reached = Math.min(reached, log.stableOffset());
    long perOffset = log.sizeBytes() / Math.max(1, log.endOffset() - log.startOffset());
    return readBack(Math.min(search.limit(), 1 + RecordScan.PAGE_BYTES / (1 + perOffset)));
  }

  private CompletionStage<PartitionScan> readBack(long offsets) {
    long from = Math.max(log.startOffset(), reached - offsets);
    long length = reached - from;
    var stretch = new Stretch();
    return read(reader.skipDeleted(), from, reached, stretch::take)
        .thenCompose(
            done -> {
              if (stretch.overran) {
                stopped = true;
                return readBack(Math.max(1, length / GROWTH));
              }
              reached = stretch.cut ? stretch.kept.getFirst().offset() : Math.min(from, reached);
              stretch.kept.descendingIterator().forEachRemaining(found::add);
              foundBytes += stretch.keptBytes;
              scannedBytes += stretch.bytes;
              boolean enough = stopped || stretch.cut || isFull();
              return enough || scannedBytes >= search.budgetBytes() || from == log.startOffset()
                  ? completedStage(this)
                  : readBack(Math.min(length, Long.MAX_VALUE / GROWTH) * GROWTH);
            });
  }

  private boolean isFull() {
    return found.size() >= search.limit() || foundBytes >= RecordScan.PAGE_BYTES;
  }

  private CompletionStage<?> read(
      Reader<byte[], byte[]> way, long from, long until, Predicate<Entry<byte[], byte[]>> goOn) {
    return from >= until
        ? completedStage(this)
        : errand.run(
            way.startAt(Start.offset(from))
                .source()
                .takeWhile(entry -> entry.offset() < until && goOn.test(entry)),
            Sink.ignore());
  }

  /** Keeps the last of a stretch's wanted records that the page has room for. */
  private final class Stretch {
    final Deque<Entry<byte[], byte[]>> kept = new ArrayDeque<>();
    long keptBytes;
    long bytes;
    boolean cut;
    boolean overran;

    boolean take(Entry<byte[], byte[]> entry) {
      overran = bytes >= search.budgetBytes();
      long weight = View.weightOf(entry);
      scanned++;
      bytes += weight;
      if (search.wanted().test(entry)) {
        kept.addLast(entry);
        keptBytes += weight;
      }
      while (kept.size() > 1
          && (found.size() + kept.size() > search.limit()
              || foundBytes + keptBytes > RecordScan.PAGE_BYTES)) {
        keptBytes -= View.weightOf(kept.removeFirst());
        cut = true;
      }
      return !overran;
    }
  }
}
