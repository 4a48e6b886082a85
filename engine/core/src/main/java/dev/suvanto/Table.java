package dev.suvanto;

import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.apache.pekko.NotUsed;
import org.apache.pekko.stream.javadsl.Source;

/**
 * The latest committed value of each key of a topic, kept in memory and following the log. A
 * tombstone deletes its key, and records without a key are passed over. Thread-safe. All handles on
 * one topic share one copy, which is freed when the last is closed.
 *
 * <p>A table never answers from a part of its topic: until it is {@link #ready}, the reads of
 * {@link TableView} throw a {@link RefusedException} with the reason {@code UNAVAILABLE}. Calls
 * that return a stage or subscribe may be made at once, and wait. From then on the table runs a
 * moment behind the log; {@link #getAtLeast} closes that gap. If its topic is deleted or damaged,
 * or the table or the engine is closed, every call fails and says so.
 */
public interface Table<K, V> extends TableView<K, V>, AutoCloseable {
  /**
   * Completes with this table once it holds every committed record that was acknowledged before
   * this handle was opened.
   */
  CompletionStage<Table<K, V>> ready();

  /** Whether synchronous reads are answered now. */
  boolean isReady();

  /**
   * The key's value once the table has taken in the record at a position, as {@code send} gave it.
   * Refused at once if the topic has no such position, and after {@code suvanto.table.wait-timeout}
   * if an open transaction holds it back.
   */
  CompletionStage<Optional<V>> getAtLeast(K key, Position position);

  /**
   * The key's value if only the records with timestamps up to and including {@code time} had been
   * written. This reads the log, in constant memory.
   *
   * <p>Fails with {@link HistoryGoneException} if compaction or retention has passed that time.
   */
  CompletionStage<Optional<V>> getAsOf(K key, Instant time);

  /**
   * The whole table as {@link #getAsOf} sees it: a copy of its own that never changes and lives as
   * long as the caller keeps it.
   */
  CompletionStage<TableView<K, V>> asOf(Instant time);

  /**
   * Tells a listener of each change from now on or, if the table is still loading, from when it is
   * ready. The listener gets one change at a time, each key's in order, on a thread that it may
   * block. If it throws, or falls more than {@code suvanto.table.subscriber-buffer} behind, its
   * watch fails; the table and other subscribers go on.
   */
  Watch subscribe(Consumer<? super Change<K, V>> listener);

  /**
   * As {@link #subscribe}, but first tells of each present entry as a new key. No change is missed
   * or repeated between that content and what follows.
   */
  Watch subscribeWithContent(Consumer<? super Change<K, V>> listener);

  /**
   * As {@link #subscribe}, from when the stream is run. It completes when the table is closed, and
   * fails if the table or the engine was closed before it ran.
   */
  Source<Change<K, V>, NotUsed> changes();

  /** As {@link #subscribeWithContent}, from when the stream is run. */
  Source<Change<K, V>, NotUsed> changesWithContent();

  /** Ends this handle's watches and fails its waiting reads. Does not block. */
  @Override
  void close();

  /** A listener's hold on a table's changes. */
  interface Watch extends AutoCloseable {
    /**
     * Completes after the listener's last call: normally if the watch, the table or the engine was
     * closed while it ran, and otherwise with the reason why changes stopped or never began.
     */
    CompletionStage<Void> done();

    /** Stops the changes. A call to the listener that is under way runs to its end. */
    @Override
    void close();
  }
}
