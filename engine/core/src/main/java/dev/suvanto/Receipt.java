package dev.suvanto;

/**
 * Stands for one entry of a group's stream until it is finished. Pass it on to {@link Commits} as
 * it is, without a wrapper.
 */
public interface Receipt {
  Position position();

  /** Finishes this entry. Thread-safe, and safe to repeat. */
  void finish();

  /** Finishes this entry and all earlier ones of its partition. */
  void finishThrough();

  /** The subscription that the entry came from. */
  Subscription subscription();
}
