package dev.suvanto.actors.stage;

/**
 * Rules that handle one message at a time. They reach time, chance and other threads only through a
 * {@link Stage}, so the same code runs in a Pekko actor and in a seeded simulation.
 */
@FunctionalInterface
public interface Actor<M> {
  void receive(M message);

  /**
   * Told what {@link #receive} threw, after which the actor goes on with its next message. An actor
   * that has callers waiting tells them here. By default the fault is passed on: Pekko logs it, and
   * a simulation fails.
   */
  default void failed(M message, RuntimeException fault) {
    throw fault;
  }

  /** The last call, also when the whole stage stops. Cancels timers and releases what is held. */
  default void stopped() {}
}
