package dev.suvanto.metrics;

/** Whether one node can do its work. Of several states that hold, it is in the last. */
public enum Health {
  READY,
  /** It has refused a write for want of room in the last 30 s, or has under 1 MiB free. */
  DISK_FULL,
  /** It is in touch with no leader of the catalog, or with too few of the voters. */
  NO_QUORUM,
  /** It is recovering its catalog, or waits to be admitted to its cluster. */
  STARTING,
  /** It could not start. */
  FAILED,
  CLOSING,
  CLOSED,
  /** Its cluster has downed or removed it. */
  DOWNED;

  /** False once only a new start can help. Waiting may mend the other states, and a restart not. */
  public boolean isLive() {
    return this != FAILED && this != CLOSED && this != DOWNED;
  }

  public boolean isReady() {
    return this == READY;
  }
}
