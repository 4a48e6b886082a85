package dev.suvanto.actors.stage;

import java.util.concurrent.CompletionStage;

/** The address of an actor. What one thread tells it arrives in order. */
public interface Ref<M> extends Address<M> {
  /**
   * Stops the actor once it has handled what this thread told it before. Later messages are dropped
   * without a word. The stage completes after {@link Actor#stopped}.
   */
  CompletionStage<Void> stop();
}
