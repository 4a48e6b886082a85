package dev.suvanto.streams.topology;

import dev.suvanto.Header;
import dev.suvanto.Position;
import dev.suvanto.TableView;
import dev.suvanto.TopicSpec;
import dev.suvanto.streams.state.StoreSpec;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** What one operator sees of its task. For the task's thread only. */
public interface OperatorContext {
  /** All the steps that read one of this operator's outputs. Ask once, and keep it. */
  <K, V> Flow<K, V> output(int port);

  /** A store that the step declared, restored to the last commit. */
  <S> S store(StoreSpec<S> spec);

  /** A global table that the topology declared, loaded to where its topic ended at the start. */
  <K, V> TableView<K, V> global(TopicSpec<K, V> topic);

  /** The task's partition. */
  int partition();

  /** What closes windows. {@code Long.MIN_VALUE} at first; it survives restarts. */
  long watermarkMs();

  /**
   * What the record in hand is judged late by: the greatest event time on the input partition that
   * it came from, itself included, and also across a repartition. It is never below the watermark,
   * and unlike it does not depend on how fast other partitions are read. Downstream of a {@link
   * Operator.Holding} operator it is the watermark.
   */
  long streamTimeMs();

  /**
   * The greatest that the watermark less the step's grace has ever been. An operator with a grace
   * asks once, when it is made, and derives from this what it has closed. So a longer grace opens
   * nothing again, and a shorter one skips nothing.
   */
  long settledMs(long graceMs);

  /** The engine's wall clock. */
  long nowMs();

  /**
   * Calls back once, between records, with the wall clock, when that has reached a time. Timers are
   * not stored: an operator sets them again when it is made.
   */
  Timer atWallTime(long timeMs, LongConsumer callback);

  /**
   * Counts a record as late, and keeps the input record in hand in the late-records topic. If there
   * is none, as during a flush, the given key and value are kept as text.
   */
  void late(@Nullable Object key, @Nullable Object value, long timestampMs);

  /** The headers that sinks write: those of the input record in hand, unless replaced. */
  List<Header> headers();

  /** Replaces the headers until the next input record, watermark, timer or flush. */
  void headers(List<Header> headers);

  /** Where the input record in hand is stored. */
  Optional<Position> position();

  /** Asks for a commit at the next chance. */
  void commitSoon();

  /** A callback that is yet to run. */
  interface Timer {
    void cancel();
  }
}
