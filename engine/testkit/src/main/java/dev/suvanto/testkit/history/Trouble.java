package dev.suvanto.testkit.history;

/** A fault, and what it excuses. Record it before causing it. */
public enum Trouble {
  /** A moment. Groups may repeat what they had read and not committed. */
  CRASH,
  /** As {@link #CRASH}, and topics with {@code memory} durability may lose a suffix. */
  POWER_CUT,
  /** Lasts until healed. Commits may fail, so groups may repeat. */
  FULL_DISK,
  /** As {@link #FULL_DISK}, and topics with {@code memory} durability may lose a suffix. */
  FAILED_FORCE,
  /** As {@link #FULL_DISK}, and a member may work on without knowing that it was replaced. */
  NETWORK
}
