package dev.suvanto.actors.count;

/** What leaders on this node have appended, and handed to readers. Replication is in neither. */
public record Traffic(Flow written, Flow read) {
  /** Counted in no total. */
  public static Traffic apart() {
    return new Traffic(new Flow(null), new Flow(null));
  }

  Traffic part() {
    return new Traffic(new Flow(written), new Flow(read));
  }
}
