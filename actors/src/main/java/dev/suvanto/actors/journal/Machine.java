package dev.suvanto.actors.journal;

import java.util.List;
import java.util.function.Consumer;

/**
 * A coordinator's state and decisions, which know nothing of actors or disks. A machine runs ahead
 * of its journal by at most one round, and is thrown away if that round cannot be written.
 *
 * @param <C> commands
 * @param <E> events
 * @param <R> what a round of commands makes known
 */
public interface Machine<C, E, R> {
  /**
   * Decides a round of commands, whose events are written all or not at all. The result is held
   * back until they are durable.
   *
   * @param record takes each event and {@linkplain #apply applies} it before returning, so the next
   *     decision sees it
   */
  R decide(List<C> commands, Consumer<E> record);

  /** The only way in which stored state changes, for live traffic and recovery alike. */
  void apply(E event);

  /** Events that bring a new machine to this one's stored state. */
  List<E> summary();
}
