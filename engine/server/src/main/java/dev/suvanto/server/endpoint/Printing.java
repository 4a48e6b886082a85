package dev.suvanto.server.endpoint;

import java.util.concurrent.CompletionStage;

/** Lines on their way to standard output. */
public interface Printing {
  /** Ends, in any way, when there is no more to print. */
  CompletionStage<?> done();

  /** Prints no more and waits for a group's commit. Throws what went wrong, if anything has. */
  void finish();
}
