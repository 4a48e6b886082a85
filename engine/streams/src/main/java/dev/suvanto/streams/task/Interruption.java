package dev.suvanto.streams.task;

/**
 * Trouble of the engine's, and not of a record or a step: the task starts again from its commit.
 */
final class Interruption extends RuntimeException {
  private static final long serialVersionUID = 1;

  final Throwable reason;

  Interruption(Throwable reason) {
    super(null, reason, false, false);
    this.reason = reason;
  }
}
