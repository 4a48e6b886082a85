package dev.suvanto.actors.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * The end of one replica's log, in enough detail to tell whether it holds all of another's.
 *
 * @param lastEpoch of its last batch, or -1 if it never had one
 * @param epochEnds where that epoch ends, then the one before it, and so on
 */
public record LogSummary(int node, int lastEpoch, List<Long> epochEnds) {
  private static final int MAX_EPOCHS = 16;

  public LogSummary {
    epochEnds = List.copyOf(epochEnds);
  }

  /** {@code endOfEpoch} gives where the first later epoch starts, or else the log's end. */
  public static LogSummary of(int node, int lastEpoch, IntToLongFunction endOfEpoch) {
    var ends = new ArrayList<Long>();
    for (int epoch = lastEpoch; epoch >= -1 && ends.size() < MAX_EPOCHS; epoch--) {
      ends.add(endOfEpoch.applyAsLong(epoch));
    }
    return new LogSummary(node, lastEpoch, ends);
  }

  boolean isAheadOf(LogSummary other) {
    return lastEpoch != other.lastEpoch
        ? lastEpoch > other.lastEpoch
        : endOffset() > other.endOffset();
  }

  /** Whether this log is known to hold the other's last record, and so all that came before. */
  boolean contains(LogSummary other) {
    int back = lastEpoch - other.lastEpoch;
    return other.lastEpoch < 0
        || (back >= 0
            && back + 1 < epochEnds.size()
            && epochEnds.get(back) >= other.endOffset()
            && epochEnds.get(back + 1) < other.endOffset());
  }

  private long endOffset() {
    return epochEnds.get(0);
  }
}
