package dev.suvanto;

import java.util.Map;
import org.apache.pekko.stream.javadsl.Source;

/** A way to read a topic without a group. Nothing is committed, and no other reader is affected. */
public interface Reader<K, V> extends Reading<K, V, Reader<K, V>> {
  /** Reads only these partitions. By default all are read, also those that are added later. */
  Reader<K, V> partitions(int... partitions);

  /**
   * Where to begin in each of these partitions, such as where an earlier reader left off. The
   * others heed {@link #startAt(Start)}.
   */
  Reader<K, V> startAt(Map<Integer, Start> byPartition);

  /** A stream of entries. Each run reads on its own, as fast as the stream asks. */
  Source<Entry<K, V>, Subscription> source();
}
