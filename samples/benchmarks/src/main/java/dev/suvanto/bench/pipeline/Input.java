package dev.suvanto.bench.pipeline;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.suvanto.bench.harness.Records;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

/** The records of one input topic, ten to each millisecond of event time. */
record Input(Records records, long startMs) {
  /** A whole number of hours. */
  static final long START_MS = 1_700_002_800_000L;

  static final int RECORDS_PER_MS = 10;

  /** The number that a value stands for, by which results are checked. */
  static long weight(byte[] value) {
    return ByteBuffer.wrap(value).getLong();
  }

  int count() {
    return records.count();
  }

  long timeMs(int index) {
    return startMs + index / RECORDS_PER_MS;
  }

  /** Adds up a function of each record's key and weight. */
  long sum(LongBinaryOperator term) {
    return IntStream.range(0, count())
        .mapToLong(i -> term.applyAsLong(records.key(i), weight(records.value(i))))
        .sum();
  }

  long sum() {
    return sum((key, weight) -> weight);
  }

  /** Folds each key's weights in their order. */
  Map<Long, Long> byKey(LongBinaryOperator fold) {
    var folded = new HashMap<Long, Long>();
    for (int i = 0; i < count(); i++) {
      folded.merge(records.key(i), weight(records.value(i)), fold::applyAsLong);
    }
    return folded;
  }

  Map<Long, Long> latest() {
    return byKey((earlier, later) -> later);
  }

  Map<Long, List<Long>> timesByKey() {
    return IntStream.range(0, count())
        .boxed()
        .collect(groupingBy(records::key, mapping(this::timeMs, toList())));
  }
}
