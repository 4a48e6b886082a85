package dev.suvanto.actors.count;

import java.util.concurrent.atomic.LongAdder;

/** How the transactions ended that this node was asked to end. Thread-safe. */
public final class Endings {
  /** From the request until readers can see the outcome. */
  public final Latency commits = new Latency();

  /** Commits that were refused, or whose outcome stayed unknown. */
  public final LongAdder failedCommits = new LongAdder();

  public final LongAdder aborts = new LongAdder();
}
