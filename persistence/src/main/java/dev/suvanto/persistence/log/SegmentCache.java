package dev.suvanto.persistence.log;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The indexes of the sealed segments that were read most recently, shared by a node's logs. It is
 * all that a sealed segment costs, since a read opens the file and closes it again. Thread-safe.
 */
public final class SegmentCache {
  private final long maxBytes;
  private final Map<Segment, SegmentIndex> indexes = new LinkedHashMap<>(16, 0.75f, true);
  private long sizeBytes;

  /** An index takes at most 1.5 KB for each MB of its segment. The latest one is always kept. */
  public SegmentCache(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  synchronized @Nullable SegmentIndex get(Segment segment) {
    return indexes.get(segment);
  }

  synchronized void put(Segment segment, SegmentIndex index) {
    remove(segment);
    indexes.put(segment, index);
    sizeBytes += index.heapBytes();
    var eldest = indexes.values().iterator();
    while (sizeBytes > maxBytes && indexes.size() > 1) {
      sizeBytes -= eldest.next().heapBytes();
      eldest.remove();
    }
  }

  synchronized void remove(Segment segment) {
    var index = indexes.remove(segment);
    if (index != null) {
      sizeBytes -= index.heapBytes();
    }
  }

  synchronized long sizeBytes() {
    return sizeBytes;
  }
}
