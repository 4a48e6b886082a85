package dev.suvanto.testkit.history;

/** A reader or a member, with all that its history tells of it. */
final class Client {
  final Event.Joined joined;
  final int joinedAt;
  int leftAt = Timeline.NEVER;
  int diedAt = Timeline.NEVER;
  int lastActiveAt;

  /** From each lapse to the next read, which may be the one that it hangs on. */
  final Spans lapses = new Spans();

  Client(Event.Joined joined, int joinedAt) {
    this.joined = joined;
    this.joinedAt = joinedAt;
    lastActiveAt = joinedAt;
  }

  boolean has(Trait trait) {
    return joined.traits().contains(trait);
  }

  /** A failure is recorded when the client hears of it, which its group may have done sooner. */
  boolean isDead(int now) {
    return diedAt < now || (diedAt != Timeline.NEVER && lastActiveAt < now);
  }

  @Override
  public String toString() {
    return joined.group() == null
        ? "reader '" + joined.name() + "'"
        : "member '" + joined.name() + "' of group '" + joined.group() + "'";
  }
}
