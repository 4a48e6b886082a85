package dev.suvanto.engine.admin;

import dev.suvanto.admin.GroupDescription.State;
import java.util.OptionalLong;

/**
 * What one partition of a group is waiting on.
 *
 * @param lasting whether it will not pass by itself, however new it is
 */
record Wait(State state, boolean lasting, OptionalLong offset, OptionalLong sinceMs, String words) {
  static Wait passing(State state, String words) {
    return new Wait(state, false, OptionalLong.empty(), OptionalLong.empty(), words);
  }

  static Wait lasting(State state, String words) {
    return new Wait(state, true, OptionalLong.empty(), OptionalLong.empty(), words);
  }

  /** A negative offset is none. */
  Wait at(long atOffset) {
    return atOffset < 0
        ? this
        : new Wait(state, lasting, OptionalLong.of(atOffset), sinceMs, words);
  }

  Wait since(long atMs) {
    return new Wait(state, lasting, offset, OptionalLong.of(atMs), words);
  }
}
