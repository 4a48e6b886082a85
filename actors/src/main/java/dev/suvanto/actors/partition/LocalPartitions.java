package dev.suvanto.actors.partition;

import com.typesafe.config.Config;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.compactor.Compactable;
import dev.suvanto.actors.compactor.Compactor;
import dev.suvanto.actors.compactor.Job;
import dev.suvanto.actors.compactor.Outcome;
import dev.suvanto.actors.partition.Command.Ask;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.log.SegmentCache;
import dev.suvanto.persistence.storage.Storage;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** The partitions that this node leads, and their compactor. Thread-safe. */
public final class LocalPartitions implements Partitions, Compactable {
  private final Host host;
  private final Roster roster;

  /** {@code logFolders} are the folders that the storage held before the catalog started. */
  public LocalPartitions(
      Stage stage, Storage storage, Catalog catalog, Config config, List<String> logFolders) {
    var settings = PartitionSettings.from(config);
    host =
        new Host(
            stage,
            storage,
            catalog,
            Compactor.start(stage, this, config),
            new SegmentCache(settings.indexCacheBytes()),
            new CacheBudget(settings.cacheBytes()),
            settings);
    roster = new Roster(host, logFolders);
    catalog.watch(roster::follow);
  }

  public Compactor compactor() {
    return host.compactor();
  }

  @Override
  public void append(
      PartitionId partition, Batch batch, OptionalInt leaderEpoch, AppendListener listener) {
    roster.tell(partition, new Command.Append(batch, leaderEpoch, listener));
  }

  @Override
  public Cancellable fetch(
      PartitionId partition, FetchRequest request, Address<FetchResult> replyTo) {
    var fetch = new Command.Fetch(request, replyTo);
    roster.tell(partition, fetch);
    return () -> roster.tell(partition, new Command.CancelFetch(fetch));
  }

  @Override
  public CompletionStage<PartitionStatus> describe(PartitionId partition) {
    return ask(partition, (leader, replyTo) -> replyTo.complete(leader.status()));
  }

  @Override
  public CompletionStage<LogPosition> positionAt(PartitionId partition, long timestampMs) {
    return ask(
        partition,
        (leader, replyTo) -> leader.readers().findTime(timestampMs, leader.status(), replyTo));
  }

  @Override
  public CompletionStage<PartitionStatus> deleteBefore(PartitionId partition, long offset) {
    return ask(partition, (leader, replyTo) -> replyTo.complete(leader.deleteBefore(offset)));
  }

  @Override
  public CompletionStage<Optional<Job>> begin(PartitionId partition, boolean forced) {
    return askForCompactor(
        partition,
        (leader, replyTo) ->
            replyTo.complete(
                leader.upkeep().beginCompaction(leader.settings(), leader.stableOffset(), forced)));
  }

  @Override
  public CompletionStage<Void> finish(PartitionId partition, Job job, Outcome outcome) {
    return askForCompactor(
        partition,
        (leader, replyTo) -> {
          leader.upkeep().finishCompaction(job, outcome, leader.settings());
          leader.review();
          replyTo.complete(null);
        });
  }

  /** Completes when the files of every topic that has been deleted so far are gone. */
  public CompletionStage<Void> deletionsDone() {
    return roster.deletionsDone();
  }

  /** Forces and closes every log. */
  public CompletionStage<Void> close() {
    return host.compactor().close().thenCompose(stopped -> roster.close());
  }

  /** Lets go of every file. For when the stage has stopped. */
  public void release() {
    roster.release();
  }

  private <T> CompletionStage<T> ask(PartitionId partition, Ask.Step<T> step) {
    return send(partition, new Ask<>(step, false, new CompletableFuture<>()));
  }

  private <T> CompletionStage<T> askForCompactor(PartitionId partition, Ask.Step<T> step) {
    return send(partition, new Ask<>(step, true, new CompletableFuture<>()));
  }

  private <T> CompletionStage<T> send(PartitionId partition, Ask<T> ask) {
    roster.tell(partition, ask);
    return ask.replyTo();
  }
}
