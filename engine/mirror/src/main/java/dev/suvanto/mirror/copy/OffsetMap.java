package dev.suvanto.mirror.copy;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Where a source partition's offsets lie in its copy.
 *
 * <p>The two differ, because compaction and transactions leave gaps in each. The map is a list of
 * stretches. A new one has no gap on either side, and translates exactly. To bound the list,
 * neighbours are merged, the more the farther they lie from the end. A merged stretch still knows
 * how many records it has, and so the least number that precede any offset in it. A translation is
 * therefore never too late, and is early by no more than the gaps in one stretch.
 */
final class OffsetMap {
  static final int MAX_STRETCHES = 128;

  /** Each can keep two stretches apart, so they must leave room below the limit. */
  private static final int MAX_PINS = 32;

  /** At first, a merged stretch may be as long as this part of its distance from the end. */
  private static final double FINEST = 1.0 / 32;

  /** So many records of {@code [from, until)} at the source, the first of them at target. */
  private record Stretch(long from, long until, long target, long records) {
    Stretch joined(Stretch next) {
      return new Stretch(from, next.until, target, records + next.records);
    }

    boolean holdsAny(List<Long> offsets) {
      return offsets.stream().anyMatch(offset -> from <= offset && offset < until);
    }
  }

  private List<Stretch> stretches = new ArrayList<>();
  private long targetEnd;

  OffsetMap(long targetEnd) {
    this.targetEnd = targetEnd;
  }

  /** The offset in the copy that follows its last record. */
  long targetEnd() {
    return targetEnd;
  }

  int size() {
    return stretches.size();
  }

  /** Notes records that are consecutive on both sides, and later than all so far. */
  void add(long source, long target, int records) {
    stretches.add(new Stretch(source, source + records, target, records));
    targetEnd = target + records;
  }

  /** An offset in the copy before which lie only records that precede this one at the source. */
  long translate(long source) {
    for (var stretch : stretches) {
      if (source < stretch.until) {
        return stretch.target + Math.max(0, stretch.records - (stretch.until - source));
      }
    }
    return targetEnd;
  }

  /** Merges down to the limit, sparing the stretches at these source offsets. */
  void thin(Collection<Long> pinned) {
    var pins = pinned.stream().distinct().sorted().limit(MAX_PINS).toList();
    for (double share = FINEST; stretches.size() > MAX_STRETCHES; share *= 2) {
      long end = stretches.get(stretches.size() - 1).until;
      var kept = new ArrayList<Stretch>();
      var open = stretches.get(0);
      for (var next : stretches.subList(1, stretches.size())) {
        var joined = open.joined(next);
        if (joined.until - joined.from <= share * (end - joined.until) && !joined.holdsAny(pins)) {
          open = joined;
        } else {
          kept.add(open);
          open = next;
        }
      }
      kept.add(open);
      stretches = kept;
    }
  }

  void write(Output out) {
    out.writeVarLong(targetEnd, true);
    out.writeVarLong(stretches.size(), true);
    var last = new Stretch(0, 0, 0, 0);
    for (var stretch : stretches) {
      out.writeVarLong(stretch.from - last.until, true);
      out.writeVarLong(stretch.target - last.target - last.records, true);
      out.writeVarLong(stretch.records, true);
      out.writeVarLong(stretch.until - stretch.from - stretch.records, true);
      last = stretch;
    }
  }

  static OffsetMap read(Input in) {
    var map = new OffsetMap(in.readVarLong(true));
    var last = new Stretch(0, 0, 0, 0);
    for (long left = in.readVarLong(true); left > 0; left--) {
      long from = last.until + in.readVarLong(true);
      long target = last.target + last.records + in.readVarLong(true);
      long records = in.readVarLong(true);
      last = new Stretch(from, from + records + in.readVarLong(true), target, records);
      map.stretches.add(last);
    }
    return map;
  }
}
