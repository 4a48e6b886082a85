package dev.suvanto;

import java.util.List;

/**
 * A batch of entries for an actor in this JVM. Any thread may answer it; the first answer counts.
 */
public interface Delivery<K, V> {
  /** This class with its type arguments, as {@code ActorContext.messageAdapter} wants it. */
  @SuppressWarnings("unchecked") // There is one class for all type arguments.
  static <K, V> Class<Delivery<K, V>> type() {
    return (Class<Delivery<K, V>>) (Class<?>) Delivery.class;
  }

  /** Entries of one partition, in order. Never empty. */
  List<Entry<K, V>> entries();

  /** Finishes the entries, and earns the next batch. */
  void ack();

  /** Hands the whole batch to the subscription's {@link OnError}, which may deliver it again. */
  void fail(Throwable cause);

  /** The subscription that sent this batch. */
  Subscription subscription();
}
