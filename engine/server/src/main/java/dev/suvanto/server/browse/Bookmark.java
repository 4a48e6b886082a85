package dev.suvanto.server.browse;

import dev.suvanto.RefusedException;
import dev.suvanto.admin.TopicSummary;
import java.util.Arrays;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A place between records in each partition that a query reads: the offset of the one after it. As
 * a cursor it is {@code TOPIC_PARTITION_OFFSET.OFFSET…} in base 36, where the topic is a hash of
 * its id, and the partition is empty for all. For one thread at a time.
 */
final class Bookmark {
  private static final int RADIX = 36;

  private final String head;
  private final SortedMap<Integer, Long> offsets = new TreeMap<>();

  Bookmark(TopicSummary topic, @Nullable Integer partition) {
    head =
        Integer.toUnsignedString(topic.id().hashCode(), RADIX)
            + "_"
            + (partition == null ? "" : Integer.toString(partition, RADIX))
            + "_";
  }

  static Bookmark parse(String cursor, TopicSummary topic, @Nullable Integer partition) {
    var bookmark = new Bookmark(topic, partition);
    if (!cursor.startsWith(bookmark.head)) {
      throw foreign();
    }
    long[] offsets;
    try {
      offsets =
          Arrays.stream(cursor.substring(bookmark.head.length()).split("\\.", -1))
              .mapToLong(digits -> Long.parseLong(digits, RADIX))
              .toArray();
    } catch (NumberFormatException e) {
      throw foreign();
    }
    int count = partition == null ? topic.partitionCount() : 1;
    if (offsets.length > count || Arrays.stream(offsets).anyMatch(offset -> offset < 0)) {
      throw foreign();
    }
    // A partition that was added since is all ahead.
    for (int i = 0; i < count; i++) {
      bookmark.move(partition == null ? i : partition, i < offsets.length ? offsets[i] : 0);
    }
    return bookmark;
  }

  private static RefusedException foreign() {
    return View.invalid(
        "the cursor was not given for this topic and this 'partition', or the topic has been created anew since");
  }

  long offset(int partition) {
    return offsets.getOrDefault(partition, 0L);
  }

  Map<Integer, Long> offsets() {
    return Map.copyOf(offsets);
  }

  void move(int partition, long offset) {
    offsets.put(partition, offset);
  }

  @Override
  public String toString() {
    // A tail can hear of an added partition before it hears of one below it.
    return IntStream.rangeClosed(offsets.firstKey(), offsets.lastKey())
        .mapToObj(partition -> Long.toString(offset(partition), RADIX))
        .collect(Collectors.joining(".", head, ""));
  }
}
