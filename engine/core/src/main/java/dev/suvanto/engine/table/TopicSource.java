package dev.suvanto.engine.table;

import dev.suvanto.SuvantoException;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.FetchRequest;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.engine.Failures;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;

/** A table's way to its topic. Thread-safe. */
record TopicSource(
    TopicInfo topic, Stage stage, Catalog catalog, Partitions partitions, TableSettings settings) {

  /** The present number of partitions. Throws if the topic has been deleted. */
  int partitionCount() {
    return catalog
        .state()
        .topic(topic.id())
        .orElseThrow(() -> new Fault(Fault.Kind.NOT_FOUND, "The topic has been deleted."))
        .partitions()
        .size();
  }

  Cancellable fetch(int partition, FetchRequest request, Address<FetchResult> replyTo) {
    return partitions.fetch(topic.partition(partition), request, replyTo);
  }

  CompletionStage<PartitionStatus> describe(int partition) {
    return partitions.describe(topic.partition(partition));
  }

  CompletionStage<PartitionStatus> glance(int partition) {
    return partitions.glance(topic.partition(partition));
  }

  CompletionStage<List<PartitionStatus>> describeFirst(int count) {
    return Results.all(IntStream.range(0, count).mapToObj(this::describe));
  }

  /** Puts a failure to read the topic in the API's terms, after a sentence on what it stopped. */
  SuvantoException explain(String consequence, Throwable failure) {
    var subject = "The table of topic '" + topic.name() + "' " + consequence + ". ";
    var cause = Fault.unwrap(failure);
    if (cause instanceof Fault fault && fault.kind() != Fault.Kind.OUTCOME_UNKNOWN) {
      return Failures.translate(new Fault(fault.kind(), subject + fault.getMessage(), fault));
    }
    return new SuvantoException(
        subject
            + (cause instanceof OutOfMemoryError
                ? "It does not fit in the heap. Give the JVM more memory."
                : cause),
        cause);
  }
}
