package dev.suvanto.testkit.history;

/** One reading of one record. */
final class Step {
  final Client client;
  final Placement record;
  final int at;
  boolean inHand;
  boolean failed;

  Step(Client client, Placement record, int at, boolean inHand) {
    this.client = client;
    this.record = record;
    this.at = at;
    this.inHand = inHand;
  }

  /** Whether its member may have lost the partition, by now, without committing this. */
  boolean mayBeUncommitted(Timeline timeline, int now) {
    return client.isDead(now)
        || client.lapses.within(at, now)
        || timeline.troubles.within(
            timeline.exposedFrom(client.joinedAt, at), Math.min(now, client.leftAt));
  }
}
