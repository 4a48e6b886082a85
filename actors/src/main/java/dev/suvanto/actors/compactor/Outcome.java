package dev.suvanto.actors.compactor;

/** What a partition should do with the rewrite of a job that has ended. */
public enum Outcome {
  /** It is complete and durable: make it the snapshot. */
  SWAP,
  /** It failed, was cancelled or changed nothing: close it. */
  ABANDON,
  /** It met damage in the log: close it, and see whether another replica can help. */
  DAMAGED
}
