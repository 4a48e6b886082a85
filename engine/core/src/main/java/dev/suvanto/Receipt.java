package dev.suvanto;

import java.util.concurrent.CompletionStage;

/** Stands for one entry of a group's stream until it is finished. {@link Commits} hands it in. */
public interface Receipt {
  Position position();

  /** Finishes this entry. Thread-safe, and safe to repeat. */
  void finish();

  /** Finishes this entry and all earlier ones of its partition. */
  void finishThrough();

  /** The subscription that the entry came from. */
  Subscription subscription();

  /**
   * Says that the stream will finish nothing more, so that its member commits what was finished and
   * leaves without waiting for the rest. Gives {@link Subscription#done}.
   */
  CompletionStage<Void> endStream();
}
