package dev.suvanto.actors.group;

import java.util.Map;
import java.util.Optional;

/** The right by which a transaction moves a group's positions. Immutable. */
public sealed interface Claim permits Tenures {
  String group();

  /** For a reader outside the group. It counts only while the group has no members. */
  static Claim none(String group) {
    return new Tenures(group, Optional.empty(), Map.of());
  }
}
