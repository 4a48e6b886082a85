package dev.suvanto.engine.table;

import dev.suvanto.engine.producer.Partitioner;
import dev.suvanto.engine.store.PackedEntry;
import java.util.Arrays;

/**
 * How a table's entries are to be read. An entry's stamp is its record's offset. Its partition
 * follows from its key, unless the keys are scattered; then each value ends in a {@link Version}'s
 * trailer.
 *
 * @param scattered whether some record lies in another partition than its key would get today
 */
record Layout(int partitions, boolean scattered) {
  Layout scatter() {
    return new Layout(partitions, true);
  }

  int home(byte[] data, int keyStart, int keyLength) {
    return Partitioner.partitionOf(data, keyStart, keyLength, partitions);
  }

  int partition(PackedEntry entry) {
    return scattered
        ? Version.partitionOf(entry)
        : home(entry.array(), entry.keyStart(), entry.keyLength());
  }

  int valueLength(PackedEntry entry) {
    return entry.valueLength() - (scattered ? Version.TRAILER_BYTES : 0);
  }

  byte[] copyValue(PackedEntry entry) {
    int start = entry.valueStart();
    return Arrays.copyOfRange(entry.array(), start, start + valueLength(entry));
  }
}
