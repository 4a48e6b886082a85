package dev.suvanto.streams.task;

import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.RecordCursor;
import dev.suvanto.streams.state.cache.Cache;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Tells stores which keys a lane's next records have. One record after another, a large store waits
 * for main memory several times for each; for many keys at once, those waits overlap.
 */
final class Lookahead {
  private static final int RECORDS = 64;

  private final Cache<?, ?, ?>[] stores;
  private final int[] ranges = new int[2 * RECORDS];
  private @Nullable RecordCursor ahead;
  private int lead;

  Lookahead(Cache<?, ?, ?>[] stores) {
    this.stores = stores;
  }

  void enter(Batch batch) {
    boolean pays =
        Arrays.stream(stores).anyMatch(Cache::outgrowsProcessorCache)
            && batch.compression() == Compression.NONE;
    ahead = pays ? batch.records() : null;
    lead = 0;
  }

  /** The lane has moved on by one record. */
  void step() {
    if (--lead < 0 && ahead != null) {
      look(ahead);
    }
  }

  private void look(RecordCursor record) {
    int count = 0;
    for (int i = 0; i < RECORDS && record.next(); i++) {
      if (record.hasKey()) {
        ranges[2 * count] = record.keyStart();
        ranges[2 * count + 1] = record.keyLength();
        count++;
      }
    }
    lead = RECORDS - 1;
    for (var store : stores) {
      store.expect(record.array(), ranges, count);
    }
  }
}
