package dev.suvanto.engine.admin;

import dev.suvanto.Start;
import dev.suvanto.access.Access;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.routing.Lookout;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.admin.Admin;
import dev.suvanto.admin.Backup;
import dev.suvanto.admin.GroupDescription;
import dev.suvanto.admin.GroupSummary;
import dev.suvanto.admin.NodeDescription;
import dev.suvanto.admin.TopicDescription;
import dev.suvanto.admin.TopicSummary;
import dev.suvanto.admin.TransactionDescription;
import dev.suvanto.codec.Shapes;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.backup.BackupFiles;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Administration, as requests to the catalog, the partitions, the compactor and the groups. */
public final class EngineAdmin implements Admin {
  private final EngineContext engine;
  private final Node node;
  private final Catalog catalog;
  private final @Nullable Executor answers;

  public EngineAdmin(EngineContext engine) {
    this(engine, null);
  }

  private EngineAdmin(EngineContext engine, @Nullable Executor answers) {
    this.engine = engine;
    this.answers = answers;
    node = engine.node();
    catalog = node.catalog();
  }

  @Override
  public Admin completingOn(Executor executor) {
    return new EngineAdmin(engine, executor);
  }

  private <T> CompletionStage<T> toUser(CompletionStage<T> stage) {
    return answers == null ? engine.toUser(stage) : engine.toUser(stage, answers);
  }

  @Override
  public Access access() {
    return engine.access();
  }

  @Override
  public CompletionStage<TopicSummary> createTopic(
      String name, int partitions, Map<String, String> settings) {
    return summarise(catalog.createTopic(name, partitions, settings));
  }

  @Override
  public CompletionStage<List<TopicSummary>> listTopics() {
    return toUser(
        node.upToDate()
            .thenApply(
                current ->
                    catalog.state().topics().stream()
                        .filter(TopicInfo::visible)
                        .map(Descriptions::summary)
                        .toList()));
  }

  @Override
  public CompletionStage<Optional<TopicSummary>> findTopic(String name) {
    return toUser(
        node.upToDate()
            .thenApply(
                current ->
                    catalog
                        .state()
                        .topic(name)
                        .filter(TopicInfo::visible)
                        .map(Descriptions::summary)));
  }

  @Override
  public CompletionStage<TopicDescription> describeTopic(String name) {
    return toUser(find(name).thenCompose(this::describe));
  }

  @Override
  public CompletionStage<TopicSummary> alterTopic(
      String name, Map<String, String> set, Set<String> reset) {
    return summarise(catalog.alterTopic(name, set, reset));
  }

  @Override
  public CompletionStage<TopicSummary> addPartitions(String name, int total, boolean force) {
    return summarise(catalog.addPartitions(name, total, force));
  }

  @Override
  public CompletionStage<Void> deleteTopic(String name) {
    return toUser(
        catalog.deleteTopic(name).thenCompose(deleted -> node.partitions().deletionsDone()));
  }

  @Override
  public CompletionStage<TopicDescription> compact(String topic) {
    return toUser(
        find(topic)
            .thenCompose(
                found ->
                    Results.all(found.partitionIds().stream().map(node.partitions()::compact))
                        .thenCompose(compacted -> describe(found))));
  }

  @Override
  public CompletionStage<List<TransactionDescription>> listTransactions() {
    return toUser(
        node.transactions()
            .list()
            .thenApply(open -> open.stream().map(Descriptions::transaction).toList()));
  }

  @Override
  public CompletionStage<Void> abortTransaction(String id) {
    return toUser(node.transactions().abort(id));
  }

  @Override
  public CompletionStage<List<NodeDescription>> listNodes() {
    return toUser(node.started().thenApply(started -> Descriptions.nodes(catalog.state())));
  }

  @Override
  public CompletionStage<Backup> backup(Path directory) {
    return toUser(BackupFiles.take(node, directory));
  }

  @Override
  public CompletionStage<Void> drainNode(int id) {
    return toUser(catalog.drain(id, true));
  }

  @Override
  public CompletionStage<Void> resumeNode(int id) {
    return toUser(catalog.drain(id, false));
  }

  @Override
  public CompletionStage<Void> removeNode(int id, boolean acceptLoss) {
    return toUser(catalog.removeNode(id, acceptLoss));
  }

  @Override
  public CompletionStage<List<String>> listGroups() {
    return toUser(node.groups().list());
  }

  @Override
  public CompletionStage<List<GroupSummary>> summarizeGroups() {
    return toUser(
        describeAll().thenApply(groups -> groups.stream().map(GroupDescription::summary).toList()));
  }

  @Override
  public CompletionStage<List<GroupDescription>> describeGroups() {
    return toUser(describeAll());
  }

  private CompletionStage<List<GroupDescription>> describeAll() {
    return node.groups().describeAll().thenCompose(new GroupSurvey(engine)::describe);
  }

  @Override
  public CompletionStage<GroupDescription> describeGroup(String group) {
    return toUser(describe(group));
  }

  @Override
  public CompletionStage<GroupDescription> resetGroup(String group, Start to) {
    return reset(
        group,
        node.groups()
            .describe(group)
            .thenApply(known -> known.partitions().stream().map(row -> row.partition()).toList()),
        to);
  }

  @Override
  public CompletionStage<GroupDescription> resetGroup(String group, String topic, Start to) {
    return reset(group, find(topic).thenApply(TopicInfo::partitionIds), to);
  }

  @Override
  public CompletionStage<Void> deleteGroup(String group) {
    return toUser(node.groups().delete(group));
  }

  @Override
  public Shapes shapes() {
    return engine.shapes();
  }

  private CompletionStage<TopicInfo> find(String topic) {
    return node.upToDate().thenApply(current -> catalog.state().existingTopic(topic));
  }

  private CompletionStage<TopicSummary> summarise(CompletionStage<TopicInfo> topic) {
    return toUser(topic.thenApply(Descriptions::summary));
  }

  private CompletionStage<TopicDescription> describe(TopicInfo topic) {
    var lookout = new Lookout(catalog, node.partitions(), engine.stage().clock());
    var partitions =
        topic.partitionIds().stream()
            .map(
                id ->
                    lookout
                        .status(id)
                        .handle(
                            (status, failure) ->
                                failure == null
                                    ? Descriptions.partition(topic, id.index(), status)
                                    : Descriptions.partition(
                                        topic, id.index(), Fault.of(failure))));
    return Results.all(partitions)
        .thenApply(all -> new TopicDescription(Descriptions.summary(topic), all));
  }

  /** Like {@link #describeGroup}, but it completes on one of the engine's threads. */
  public CompletionStage<GroupDescription> describe(String group) {
    return node.groups()
        .describe(group)
        .thenCompose(status -> new GroupSurvey(engine).describe(List.of(status)))
        .thenApply(only -> only.get(0));
  }

  private CompletionStage<GroupDescription> reset(
      String group, CompletionStage<List<PartitionId>> partitions, Start to) {
    return toUser(
        partitions
            .thenCompose(ids -> positionsOf(ids, to))
            .thenCompose(positions -> node.groups().reset(group, positions))
            .thenCompose(moved -> describe(group)));
  }

  private CompletionStage<Map<PartitionId, LogPosition>> positionsOf(
      List<PartitionId> ids, Start to) {
    return Results.all(ids.stream().map(id -> positionOf(id, to)))
        .thenApply(
            found -> {
              var positions = new LinkedHashMap<PartitionId, LogPosition>();
              for (int i = 0; i < ids.size(); i++) {
                positions.put(ids.get(i), found.get(i));
              }
              return positions;
            });
  }

  private CompletionStage<LogPosition> positionOf(PartitionId partition, Start to) {
    if (to instanceof Start.Time time) {
      return node.partitions().positionAt(partition, time.timestampMs());
    }
    long wanted =
        to instanceof Start.Offset exact
            ? exact.offset()
            : to instanceof Start.Newest ? Long.MAX_VALUE : 0;
    return node.partitions()
        .describe(partition)
        .thenApply(
            log ->
                new LogPosition(
                    Math.max(log.startOffset(), Math.min(wanted, log.stableOffset())),
                    log.leaderEpoch()));
  }
}
