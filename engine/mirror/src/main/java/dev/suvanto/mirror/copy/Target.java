package dev.suvanto.mirror.copy;

import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.FetchRequest;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.Isolation;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.Failures;
import dev.suvanto.persistence.batch.RecordCursor;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The engine that is copied to, as a thread that may block sees it. */
record Target(EngineContext engine) {
  private static final int FETCH_BYTES = 1 << 20;

  Catalog catalog() {
    return engine.node().catalog();
  }

  /** Throws the API's exceptions, also if the engine stops first. */
  <T extends @Nullable Object> T await(CompletionStage<T> stage) {
    try {
      return engine.toUser(stage).toCompletableFuture().join();
    } catch (CompletionException e) {
      throw Failures.translate(e);
    }
  }

  long start(PartitionId partition) {
    return await(engine.node().partitions().describe(partition)).startOffset();
  }

  long end(PartitionId partition) {
    return await(engine.node().partitions().describe(partition)).highWatermark();
  }

  /** Whether no record is committed in this range of offsets, or may yet be. */
  boolean isVacant(PartitionId partition, long from, long until) {
    return scan(partition, from, until, record -> false);
  }

  /**
   * Shows the committed records in a range of offsets. False if the visitor said so, or if an open
   * transaction hides some.
   */
  boolean scan(PartitionId partition, long from, long until, Predicate<RecordCursor> visitor) {
    long at = from;
    while (at < until) {
      var result = fetch(partition, at);
      long next = at;
      if (result instanceof FetchResult.Failed failed) {
        throw Failures.translate(failed.fault());
      } else if (result instanceof FetchResult.OutOfRange gone) {
        next = gone.status().startOffset();
      } else if (result instanceof FetchResult.Fetched fetched) {
        for (var batch : fetched.batches()) {
          for (var record = batch.records(); record.next(); ) {
            if (record.offset() >= at && record.offset() < until && !visitor.test(record)) {
              return false;
            }
          }
        }
        next = fetched.next().offset();
      }
      if (next <= at) {
        return false;
      }
      at = next;
    }
    return true;
  }

  private FetchResult fetch(PartitionId partition, long from) {
    var reply = new CompletableFuture<FetchResult>();
    var request = new FetchRequest(LogPosition.at(from), FETCH_BYTES, Isolation.COMMITTED, false);
    engine.node().partitions().fetch(partition, request, reply::complete);
    return await(reply);
  }
}
