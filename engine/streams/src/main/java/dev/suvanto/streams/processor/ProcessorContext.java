package dev.suvanto.streams.processor;

import dev.suvanto.Header;
import dev.suvanto.Position;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.WindowStore;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Processor} can do. Use it only while the processor is being made or called. Output,
 * stores and timers are committed together with the input's position.
 *
 * @param <K> the type of the keys that it emits
 * @param <V> the type of the values that it emits
 */
public interface ProcessorContext<K, V> {
  /** Passes a record on, with the time of the record or timer in hand. */
  void emit(@Nullable K key, @Nullable V value);

  void emit(@Nullable K key, @Nullable V value, long timestampMs);

  /** This task's part of a store that the step was given. */
  <S> S store(StoreSpec<S> spec);

  /**
   * Timers that fire when the watermark reaches them, and at the end of a bounded run. Ask while
   * the processor is being made, so that stored timers fire before its first record too.
   *
   * @param spec from {@link Timers#spec}, and given to the step with its stores
   */
  <T> Timers<T> eventTimers(StoreSpec<WindowStore<T, Long>> spec, ObjLongConsumer<T> onTimer);

  /**
   * As {@link #eventTimers}, by the wall clock. What the callback emits carries the watermark's
   * time, so that it is not late for later windows and does not close them.
   */
  <T> Timers<T> wallTimers(StoreSpec<WindowStore<T, Long>> spec, ObjLongConsumer<T> onTimer);

  /**
   * Calls back with the watermark when there first is one, and whenever it has reached another
   * multiple of the interval. Multiples that it leaps over give no calls of their own. A step
   * without stores starts afresh after a restart.
   */
  void everyEventTime(Duration interval, LongConsumer callback);

  /** Calls back with the wall clock, between records, each time that the interval has passed. */
  void everyWallTime(Duration interval, LongConsumer callback);

  /** How far event time has got on all inputs, or {@code Long.MIN_VALUE} before it has begun. */
  long watermarkMs();

  /** The engine's wall clock, which is virtual in the test kit. */
  long nowMs();

  int partition();

  /** Where the input record in hand is stored. Empty in a timer, and for a result made later. */
  Optional<Position> position();

  /** The headers of the input record in hand, which are written with all that it causes. */
  List<Header> headers();

  /** Replaces those headers. */
  void headers(List<Header> headers);

  /** Counts a record as late, and keeps it in the pipeline's late records. */
  void late(@Nullable Object key, @Nullable Object value, long timestampMs);

  /** Asks for a commit at the next chance. */
  void commitSoon();
}
