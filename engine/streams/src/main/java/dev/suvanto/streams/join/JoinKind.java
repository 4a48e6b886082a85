package dev.suvanto.streams.join;

import java.util.Locale;

/** Which sides give a result without a partner. */
public enum JoinKind {
  INNER,
  LEFT,
  OUTER;

  /** Whether there is a result when these sides are present. */
  boolean yields(boolean left, boolean right) {
    return left ? right || this != INNER : right && this == OUTER;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
