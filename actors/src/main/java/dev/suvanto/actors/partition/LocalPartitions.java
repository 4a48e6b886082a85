package dev.suvanto.actors.partition;

import com.typesafe.config.Config;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.RaftCatalog;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.catalog.TopicSettings;
import dev.suvanto.actors.cold.ColdStatus;
import dev.suvanto.actors.cold.ColdTier;
import dev.suvanto.actors.compactor.Compactable;
import dev.suvanto.actors.compactor.Compactor;
import dev.suvanto.actors.compactor.Job;
import dev.suvanto.actors.compactor.Outcome;
import dev.suvanto.actors.count.Counts;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.replication.InSyncChanges;
import dev.suvanto.actors.replication.Link;
import dev.suvanto.actors.replication.Links;
import dev.suvanto.actors.replication.Message;
import dev.suvanto.actors.replication.ReplicationSettings;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.actors.stage.Throttle;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.Marker;
import dev.suvanto.persistence.cold.TieredStorage;
import dev.suvanto.persistence.log.HotSegment;
import dev.suvanto.persistence.log.LogSettings;
import dev.suvanto.persistence.log.SegmentCache;
import dev.suvanto.persistence.storage.Storage;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * This node's replicas, and their compactor. A request for a partition that it does not lead is
 * refused with {@code NOT_LEADER}. Thread-safe.
 */
public final class LocalPartitions implements Partitions, Compactable {
  private final Host host;
  private final Roster roster;

  /** {@code logFolders} are the folders that the storage held before the catalog started. */
  public LocalPartitions(
      Stage stage,
      Storage storage,
      Catalog catalog,
      Config config,
      List<String> logFolders,
      Optional<Network> network) {
    var replication = ReplicationSettings.from(config);
    var settings = PartitionSettings.from(config);
    var counts = new Counts();
    host =
        new Host(
            stage,
            storage,
            catalog,
            Compactor.start(stage, this, counts, config),
            storage instanceof TieredStorage tiers
                ? Optional.of(new ColdTier(stage, tiers, this::nextToMove, config))
                : Optional.empty(),
            counts,
            new SegmentCache(settings.indexCacheBytes()),
            new CacheBudget(settings.cacheBytes()),
            new OpenSegments(settings.maxOpenSegments()),
            settings,
            replication,
            new CompletableFuture<>(),
            network.map(
                present ->
                    new Host.Cluster(
                        new Links(present, stage, replication, new Door()),
                        new InSyncChanges(catalog, stage),
                        new Throttle(replication.catchUpBytesPerSecond()),
                        new HeldLogs(storage.folder(RaftCatalog.FOLDER)))));
    roster = new Roster(host, logFolders);
    catalog.watch(roster::follow);
    catalog.started().whenComplete((session, failure) -> roster.begin(session));
  }

  /** Names who is asked about transactions. Until then the questions wait. */
  public void consult(TransactionAuthority authority) {
    host.authority().complete(authority);
  }

  /** How a node with these settings keeps a topic's logs. */
  public static LogSettings logSettings(Config config, TopicSettings topic) {
    return PartitionSettings.from(config).logSettings(topic);
  }

  /** Takes a backup's step on a partition that this node leads, once that can be read. */
  public <T> CompletionStage<T> withCuts(PartitionId partition, Cuts.Step<T> step) {
    return ask(partition, (leader, replyTo) -> step.take(leader.cuts(), replyTo));
  }

  public Compactor compactor() {
    return host.compactor();
  }

  /** Empty on a node with no cold directory. */
  public Optional<ColdStatus> cold() {
    return host.cold().map(ColdTier::status);
  }

  public Counts counts() {
    return host.counts();
  }

  /** Asks each of a topic's logs here, in any role. Those at rest since the start are opened. */
  public List<CompletionStage<ReplicaFigures>> measure(TopicInfo topic) {
    return roster.withLogs(topic).stream().map(this::measure).toList();
  }

  private CompletionStage<ReplicaFigures> measure(PartitionId partition) {
    return tend(partition, (roles, replyTo) -> replyTo.complete(ReplicaFigures.of(roles)));
  }

  @Override
  public void append(
      PartitionId partition, Batch batch, OptionalInt leaderEpoch, AppendListener listener) {
    roster.tell(partition, new Command.Append(batch, leaderEpoch, new TimedAppend(listener, host)));
  }

  @Override
  public CompletionStage<Void> mark(PartitionId partition, Marker marker, boolean forced) {
    return ask(partition, false, (leader, replyTo) -> leader.mark(marker, forced, replyTo));
  }

  @Override
  public CompletionStage<Void> force(PartitionId partition, Optional<LogPosition> written) {
    return ask(partition, false, (leader, replyTo) -> leader.force(written, replyTo));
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
    return ask(partition, (leader, replyTo) -> leader.deleteBefore(offset, replyTo));
  }

  @Override
  public CompletionStage<Optional<Job>> begin(PartitionId partition, boolean forced) {
    return tend(partition, (roles, replyTo) -> replyTo.complete(roles.beginCompaction(forced)));
  }

  @Override
  public CompletionStage<Void> finish(PartitionId partition, Job job, Outcome outcome) {
    return tend(
        partition,
        (roles, replyTo) -> {
          roles.finishCompaction(job, outcome);
          replyTo.complete(null);
        });
  }

  /**
   * Prepares a hand-over. Leaders that have a successor hold new appends for a few seconds, and the
   * stage completes when those under way are acknowledged, or after a second.
   */
  public CompletionStage<Void> quiesce() {
    return host.cluster().isPresent() ? roster.quiesce() : CompletableFuture.completedStage(null);
  }

  /** Completes when the files of every topic that has been deleted so far are gone. */
  public CompletionStage<Void> deletionsDone() {
    return roster.deletionsDone();
  }

  /** Forces and closes every log. */
  public CompletionStage<Void> close() {
    host.cold().ifPresent(ColdTier::close);
    return host.compactor().close().thenCompose(stopped -> roster.close());
  }

  /** After {@link #close}, whether all that was appended is known to be on disk. */
  public boolean closedCleanly() {
    return roster.trustsEveryLog();
  }

  /** Lets go of every file. For when the stage has stopped. */
  public void release() {
    roster.release();
  }

  private CompletionStage<Optional<HotSegment.Held>> nextToMove(PartitionId partition) {
    return tend(partition, (roles, replyTo) -> replyTo.complete(roles.nextToMove()));
  }

  private <T> CompletionStage<T> ask(PartitionId partition, Command.Step<Leader, T> step) {
    return ask(partition, true, step);
  }

  private <T> CompletionStage<T> ask(
      PartitionId partition, boolean reads, Command.Step<Leader, T> step) {
    var replyTo = new CompletableFuture<T>();
    roster.tell(partition, new Command.Ask<>(step, reads, replyTo));
    return replyTo;
  }

  private <T> CompletionStage<T> tend(PartitionId partition, Command.Step<Roles, T> step) {
    var replyTo = new CompletableFuture<T>();
    roster.tell(partition, new Command.Tend<>(step, replyTo));
    return replyTo;
  }

  private final class Door implements Links.Door {
    @Override
    public void invited(PartitionId partition) {
      roster.invite(partition);
    }

    @Override
    public void followed(Link link, Message.Follow follow) {
      roster.tell(follow.partition(), new Command.Follow(link, follow));
    }
  }
}
