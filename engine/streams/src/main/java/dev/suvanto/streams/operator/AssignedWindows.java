package dev.suvanto.streams.operator;

import dev.suvanto.streams.window.WindowAssigner;
import java.util.Arrays;

/** The windows of one time, in arrays that are used again for the next. */
final class AssignedWindows implements WindowAssigner.Target {
  private final WindowAssigner assigner;
  private long[] bounds = new long[2];
  private int count;
  private long timeMs = Long.MIN_VALUE;

  AssignedWindows(WindowAssigner assigner) {
    this.assigner = assigner;
  }

  /** Turns to a time, and says how many windows it has. */
  int at(long time) {
    if (time != timeMs) {
      count = 0;
      timeMs = Long.MIN_VALUE;
      assigner.assign(time, this);
      timeMs = time;
    }
    return count;
  }

  long startMs(int index) {
    return bounds[2 * index];
  }

  long endMs(int index) {
    return bounds[2 * index + 1];
  }

  @Override
  public void window(long startMs, long endMs) {
    if (2 * count == bounds.length) {
      bounds = Arrays.copyOf(bounds, 2 * bounds.length);
    }
    bounds[2 * count] = startMs;
    bounds[2 * count + 1] = endMs;
    count++;
  }
}
