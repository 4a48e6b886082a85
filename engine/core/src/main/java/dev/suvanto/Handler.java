package dev.suvanto;

/** Users' code that is given what was read. It may block. What it throws meets {@link OnError}. */
@FunctionalInterface
public interface Handler<T> {
  void handle(T item) throws Exception;

  /** A handler that is also given its own subscription, to commit, pause or seek. */
  @FunctionalInterface
  interface Steering<T> {
    void handle(T item, Subscription subscription) throws Exception;
  }
}
