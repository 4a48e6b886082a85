package dev.suvanto.actors.partition;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.log.AbortedTransaction;
import java.util.List;

/** The one answer to a {@link FetchRequest}. */
public sealed interface FetchResult {
  /**
   * Batches in offset order. There may be none. Unless the request was raw, there is no marker
   * among them, and for a committed reader no aborted data.
   *
   * @param fromOffset the first batch may start earlier; the reader skips its records before this
   * @param next where to fetch from next, which may lie past the last record because of gaps
   * @param status the partition when it chose these batches
   * @param aborted the aborted transactions among them, if the request was raw and committed
   */
  record Fetched(
      List<Batch> batches,
      long fromOffset,
      LogPosition next,
      PartitionStatus status,
      List<AbortedTransaction> aborted)
      implements FetchResult {}

  /**
   * The log was cut behind the reader. What it has read from {@code resumeAt} on is gone, and those
   * offsets belong to other records.
   */
  record Cut(LogPosition resumeAt) implements FetchResult {}

  /** The position lies before the log's start or after its end. */
  record OutOfRange(PartitionStatus status) implements FetchResult {}

  /**
   * The topic is gone, the data is damaged or the engine is closing: asking again will not help.
   */
  record Failed(Fault fault) implements FetchResult {}
}
