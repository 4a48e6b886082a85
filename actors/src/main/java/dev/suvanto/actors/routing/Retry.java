package dev.suvanto.actors.routing;

/** When a request is made again. Before it is first made, it waits for a leader in any case. */
public enum Retry {
  /** Never, and those of its kind that wait behind it fail with it, so that none overtakes it. */
  NEVER,
  /** Only when it is known to have changed nothing. */
  IF_REFUSED,
  /** Also when its answer was lost. */
  ALWAYS,
  /** As {@link #ALWAYS}, and with no limit on the time that it waits for a leader. */
  FOREVER
}
