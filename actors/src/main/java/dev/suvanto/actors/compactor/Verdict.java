package dev.suvanto.actors.compactor;

/** What a partition should do about compaction. */
public sealed interface Verdict {
  /** Tell the compactor, which will ask for a job that reaches this offset. */
  record Due(long upToOffset) implements Verdict {}

  /** Ask again at this time of the engine's clock, or sooner if the log changes. */
  record Later(long atMs) implements Verdict {}

  /** Time alone will bring no work. */
  record Nothing() implements Verdict {}
}
