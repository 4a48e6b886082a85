package dev.suvanto.actors.stage;

/** Withdraws a timer or a request. Safe to repeat. What was already under way may still arrive. */
@FunctionalInterface
public interface Cancellable {
  Cancellable NOTHING = () -> {};

  void cancel();
}
