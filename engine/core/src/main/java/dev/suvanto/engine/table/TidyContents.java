package dev.suvanto.engine.table;

import dev.suvanto.engine.table.RawChange.Cause;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The usual case, in which every record lies in the partition that its key chooses. A key's records
 * then come in one order, the last one wins, and nothing need be kept of a deleted key.
 */
final class TidyContents extends Contents {
  private final int[] hashes = new int[RecordRun.CAPACITY];

  TidyContents(Layout layout, long seed) {
    super(layout, seed);
  }

  @Override
  boolean apply(int partition, RecordRun run, @Nullable List<RawChange> changes) {
    for (int i = 0; i < run.count; i++) {
      if (layout.home(run.data, run.keyStarts[i], run.keyLengths[i]) != partition) {
        return false;
      }
      hashes[i] = store.hash(run.data, run.keyStarts[i], run.keyLengths[i]);
    }
    store.prefetch(hashes, run.count);
    for (int i = 0; i < run.count; i++) {
      if (changes == null) {
        write(run, i);
      } else {
        byte[] key = run.copyKey(i);
        byte[] oldValue = copyValue(key);
        write(run, i);
        report(key, oldValue, new Cause(partition, run.offsets[i]), changes);
      }
    }
    return true;
  }

  private void write(RecordRun run, int i) {
    if (run.isTombstone(i)) {
      hide(hashes[i], run.data, run.keyStarts[i], run.keyLengths[i]);
    } else {
      show(
          hashes[i],
          run.data,
          run.keyStarts[i],
          run.keyLengths[i],
          run.valueStarts[i],
          run.valueLengths[i],
          run.offsets[i]);
    }
  }

  @Override
  void sweep() {
    retained.beginSweep();
    for (var entry : store.snapshot()) {
      if (!retained.keeps(layout.partition(entry), entry.stamp())) {
        int hash = store.hash(entry.array(), entry.keyStart(), entry.keyLength());
        hide(hash, entry.array(), entry.keyStart(), entry.keyLength());
      }
    }
  }
}
