package dev.suvanto.actors.catalog;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;

/**
 * The topics, leaders, epochs and shapes that all nodes agree on.
 *
 * <p>Thread-safe, and no call blocks or throws. What one thread asks takes effect in order. A stage
 * completes on one of the engine's threads, once its change is durable, is in {@link #state} and
 * has been told to every watcher; or it fails with a {@link Fault}. On a lone node a call that
 * changes nothing writes nothing. In a cluster any member may call; without a majority of the
 * voters the call fails, after a while, with {@code UNAVAILABLE} or {@code OUTCOME_UNKNOWN}. Calls
 * made before the start wait for it, and fail with its fault if it fails.
 */
public interface Catalog {
  /**
   * Completes when the catalog is recovered, this node is registered, the internal topics exist and
   * the epoch of every partition that this node led before has risen.
   */
  CompletionStage<NodeSession> started();

  /**
   * Whether, as far as this node has heard, it follows a leader and reaches a majority of the
   * voters. Always true of a lone node.
   */
  boolean hasQuorum();

  /** Empty until started. */
  CatalogState state();

  /**
   * Tells the present state once started, then each later one. See {@link
   * CatalogState#changedSince}.
   */
  Cancellable watch(Address<CatalogState> watcher);

  /**
   * Completes once {@link #state} and the watchers have all that was committed before this call. It
   * writes nothing, and fails with {@code UNAVAILABLE} without a majority.
   */
  CompletionStage<Void> sync();

  /** Fails with {@code ALREADY_EXISTS} if the name is taken. */
  CompletionStage<TopicInfo> createTopic(String name, int partitions, Map<String, String> settings);

  /**
   * Creates the topic if it is missing. An existing one is never changed: if it has fewer
   * partitions, or differs in one of these settings, this fails with {@code CONFLICT}.
   */
  CompletionStage<TopicInfo> ensureTopic(String name, int partitions, Map<String, String> settings);

  /** Creates one of the engine's own topics if it is missing. An existing one is left as it is. */
  CompletionStage<TopicInfo> ensureInternal(InternalTopic topic);

  /** Sets some settings and returns others to their defaults, all or none. */
  CompletionStage<TopicInfo> alterTopic(String name, Map<String, String> set, Set<String> reset);

  /** Grows a topic to {@code total} partitions. That moves keys, so it has to be forced. */
  CompletionStage<TopicInfo> addPartitions(String name, int total, boolean force);

  /** Works on a full disk. */
  CompletionStage<Void> deleteTopic(String name);

  /** Fails with {@code CONFLICT} if the hash already stands for another description. */
  CompletionStage<Void> registerShape(long hash, String description);

  /** Writes the {@link Documents} that are present and removes the others, all or none. */
  CompletionStage<Void> putDocuments(Map<String, Optional<String>> texts);

  /** An id that has never been given out. Works on a full disk. */
  CompletionStage<Long> newProducerId();

  /**
   * Says that this node has reopened a log after a failed write, and gives the leader epoch that
   * the partition then has. If this node still leads in {@code fromEpoch}, the epoch rises. Under
   * {@code memory} durability it may have lost acknowledged records, so it also leaves the in-sync
   * set, unless it is the only replica. Works on a full disk.
   */
  CompletionStage<Integer> raiseEpoch(PartitionId partition, int fromEpoch);

  /**
   * Changes the in-sync sets of partitions that this node leads. A change that no longer fits is
   * skipped, so look at {@link #state} when the stage completes. After {@code OUTCOME_UNKNOWN} the
   * changes may still take effect, until a later call of this node has succeeded.
   */
  CompletionStage<Void> alterInSync(List<InSyncChange> changes);

  /**
   * Says that this node's replica is damaged or gone. It leaves the in-sync and electable sets,
   * unless the partition {@link PartitionInfo#isHeldOnlyBy} it.
   */
  CompletionStage<Void> reportLost(PartitionId partition);

  /** Answers {@link PartitionInfo#awaitsLogOf}, as it was seen in this leader epoch. */
  CompletionStage<Void> reportLog(PartitionId partition, int leaderEpoch, LogSummary log);

  /**
   * Tells the other nodes where this one serves Kafka's clients, or that it no longer does. It
   * holds until this node starts again. A lone node has nobody to tell.
   */
  CompletionStage<Void> advertise(Optional<NodeAddress> kafkaAddress);

  /** Starts moving a node's replicas and its vote to other nodes, or lets it have them again. */
  CompletionStage<Void> drain(int nodeId, boolean draining);

  /**
   * Forgets an unreachable node for good. Fails with {@code CONFLICT} if it is the last holder of a
   * partition, unless that loss is accepted.
   */
  CompletionStage<Void> removeNode(int nodeId, boolean acceptLoss);

  /**
   * Prepares a clean stop. Completes when this node leads nothing that another could, or, without
   * failing, when that has taken too long.
   */
  CompletionStage<Void> handOver();
}
