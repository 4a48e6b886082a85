package dev.suvanto.testkit.history;

import java.util.TreeMap;

/** Stretches of a history, by event number, added in the order of their starts. */
final class Spans {
  private final TreeMap<Integer, Integer> startByEnd = new TreeMap<>();

  void add(int start, int end) {
    var last = startByEnd.lastEntry();
    if (last != null && last.getKey() >= start) {
      startByEnd.remove(last.getKey());
      startByEnd.put(Math.max(end, last.getKey()), last.getValue());
    } else {
      startByEnd.put(end, start);
    }
  }

  /** The first moment from this one on that lies in a span. */
  int firstFrom(int moment) {
    var span = startByEnd.ceilingEntry(moment);
    return span == null ? Timeline.NEVER : Math.max(moment, span.getValue());
  }

  boolean within(int from, int until) {
    return firstFrom(from) < until;
  }

  int lastEnd() {
    return startByEnd.isEmpty() ? Timeline.NONE : startByEnd.lastKey();
  }
}
