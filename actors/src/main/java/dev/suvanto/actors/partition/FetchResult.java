package dev.suvanto.actors.partition;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.persistence.batch.Batch;
import java.util.List;

/** The one answer to a {@link FetchRequest}. */
public sealed interface FetchResult {
  /**
   * Batches of data in offset order, with no marker among them. There may be none.
   *
   * @param fromOffset the first batch may start earlier; the reader skips its records before this
   * @param next where to fetch from next, which may lie past the last record because of gaps
   * @param status the partition when it chose these batches
   */
  record Fetched(List<Batch> batches, long fromOffset, LogPosition next, PartitionStatus status)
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
