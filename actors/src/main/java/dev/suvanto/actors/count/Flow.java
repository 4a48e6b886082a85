package dev.suvanto.actors.count;

import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The records that have gone one way, and the bytes of their batches. Thread-safe. */
public final class Flow {
  private final LongAdder records = new LongAdder();
  private final LongAdder bytes = new LongAdder();
  private final @Nullable Flow whole;

  /** What is added here is added to {@code whole} too. */
  Flow(@Nullable Flow whole) {
    this.whole = whole;
  }

  public void add(long moreRecords, long moreBytes) {
    records.add(moreRecords);
    bytes.add(moreBytes);
    if (whole != null) {
      whole.add(moreRecords, moreBytes);
    }
  }

  public long records() {
    return records.sum();
  }

  public long bytes() {
    return bytes.sum();
  }
}
