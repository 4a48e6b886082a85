package dev.suvanto.testkit.history;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that was ever reported to lie in one partition. */
final class Shelf {
  final TopicFacts topic;
  final int partition;

  /** By offset once {@link #order} has run. Writes at one offset are in the order of sending. */
  final List<Placement> records = new ArrayList<>();

  /** When the last reader joined that went on to read all of it. */
  int lastFullReadFrom = Timeline.NONE;

  private long[] offsets = new long[0];
  private Maxima neededUntil = new Maxima(new int[0]);
  private Maxima retainedUntil = neededUntil;

  Shelf(TopicFacts topic, int partition) {
    this.topic = topic;
    this.partition = partition;
  }

  /** Sorts, and applies the rule that a fault loses only a suffix, which may hold a marker. */
  void order() {
    records.sort(
        Comparator.comparingLong((Placement each) -> each.offset)
            .thenComparingInt(each -> each.write.begunAt));
    int survivorAt = Timeline.NEVER;
    for (int i = records.size() - 1; i >= 0; i--) {
      var each = records.get(i);
      boolean survived = each.losableAt == Timeline.NEVER;
      if (survived) {
        survivorAt = Math.min(survivorAt, each.claimedAt);
      } else if (each.write.transaction == null
          && Math.max(survivorAt, each.claimedAt) < each.losableAt) {
        each.losableAt = Timeline.NEVER;
      }
    }
  }

  /** Prepares {@link #firstOwed}, once each record knows what may replace it. */
  void index() {
    offsets = records.stream().mapToLong(each -> each.offset).toArray();
    neededUntil = new Maxima(records.stream().mapToInt(this::removableAt).toArray());
    retainedUntil =
        topic.hasRetention()
            ? new Maxima(records.stream().mapToInt(this::forgettableAt).toArray())
            : neededUntil;
  }

  /** From when it may be missing for any reason. */
  int forgettableAt(Placement record) {
    return Math.min(removableAt(record), topic.expiredAt(record.write));
  }

  /** The first record past an offset that must still be there now. */
  @Nullable Placement firstOwed(long afterOffset, int now, boolean mayExpire) {
    int low = 0;
    int high = offsets.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (offsets[middle] > afterOffset) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    int place = (mayExpire ? retainedUntil : neededUntil).firstAbove(now, low);
    return place < 0 ? null : records.get(place);
  }

  private int removableAt(Placement record) {
    var write = record.write;
    return write.sent().tombstone()
        ? Math.min(record.dispensableAt(), topic.purgeableAt(write.begunAt))
        : record.dispensableAt();
  }

  @Override
  public String toString() {
    return topic.name + "-" + partition;
  }
}
