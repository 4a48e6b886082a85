package dev.suvanto.streams.task;

/** Asks for a rollback that is nobody's failure: the next pass knows what this one did not. */
final class Replay extends RuntimeException {
  private static final long serialVersionUID = 1;

  Replay() {
    super(null, null, false, false);
  }
}
