package dev.suvanto.persistence.log;

import dev.suvanto.persistence.batch.Batch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Tells the data that counts from markers and aborted data, in a stable stretch of a log. */
public final class CommittedFilter {
  /** For each producer, the markers of its aborted transactions by their first offsets. */
  private final Map<Long, NavigableMap<Long, Long>> aborted = new HashMap<>();

  /** Takes the aborted transactions that overlap the stretch. */
  public CommittedFilter(List<AbortedTransaction> transactions) {
    for (var transaction : transactions) {
      aborted
          .computeIfAbsent(transaction.producerId(), id -> new TreeMap<>())
          .put(transaction.firstOffset(), transaction.markerOffset());
    }
  }

  public boolean hides(Batch batch) {
    return batch.isControl() || (batch.isTransactional() && isAborted(batch));
  }

  private boolean isAborted(Batch batch) {
    var ofProducer = aborted.get(batch.producerId());
    var latest = ofProducer == null ? null : ofProducer.floorEntry(batch.baseOffset());
    return latest != null && batch.baseOffset() < latest.getValue();
  }
}
