package dev.suvanto.actors.stage;

/** Somewhere to send messages. Any thread may call it; it neither blocks nor throws. */
@FunctionalInterface
public interface Address<M> {
  void tell(M message);
}
