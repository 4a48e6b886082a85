package dev.suvanto.admin;

import dev.suvanto.RefusedException;
import dev.suvanto.Start;
import dev.suvanto.access.Access;
import dev.suvanto.codec.Shapes;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/**
 * Creates, inspects, changes and deletes topics and groups. See {@code docs/topics.md}.
 *
 * <p>Thread-safe, and no call blocks. A change is durable when its stage completes; chain on that
 * stage to order another call after it. A {@link RefusedException} means that nothing changed.
 * Results are immutable.
 */
public interface Admin {
  /** Refused with {@code ALREADY_EXISTS} if the name is taken. */
  CompletionStage<TopicSummary> createTopic(
      String name, int partitions, Map<String, String> settings);

  /**
   * The users' topics and those of their journal's events, sorted by name. The engine's own are
   * left out, but can be described.
   */
  CompletionStage<List<TopicSummary>> listTopics();

  /** One of those that {@link #listTopics} gives. No partition is asked. */
  CompletionStage<Optional<TopicSummary>> findTopic(String name);

  /** A partition that cannot answer shows its error, and does not fail the description. */
  CompletionStage<TopicDescription> describeTopic(String name);

  /** Sets some settings and returns others to their defaults, all or none. */
  CompletionStage<TopicSummary> alterTopic(String name, Map<String, String> set, Set<String> reset);

  /**
   * Grows a topic to {@code total} partitions. Keys then map to other partitions than the ones that
   * hold their earlier records, so this is refused with {@code CONFLICT} unless forced.
   */
  CompletionStage<TopicSummary> addPartitions(String name, int total, boolean force);

  /** Deletes a topic and its records for good. Works on a full disk. */
  CompletionStage<Void> deleteTopic(String name);

  /**
   * Compacts every partition now, up to its present end but honouring {@code
   * min.compaction.lag.ms}, and describes the result. Refused for a topic that is not compacted.
   */
  CompletionStage<TopicDescription> compact(String topic);

  /** The names of all groups, sorted. */
  CompletionStage<List<String>> listGroups();

  /** Every group's lag and worst wait, sorted by name. A log that several read is asked once. */
  CompletionStage<List<GroupSummary>> summarizeGroups();

  /** Every group in full, sorted by name, for the cost of {@link #summarizeGroups}. */
  CompletionStage<List<GroupDescription>> describeGroups();

  /** Says for each partition what it is waiting on. See {@code docs/groups.md}. */
  CompletionStage<GroupDescription> describeGroup(String group);

  /**
   * Moves a group in every topic that it has read, and describes the result. Refused with {@code
   * CONFLICT} while it has members. An offset outside a partition's log becomes its nearer end.
   */
  CompletionStage<GroupDescription> resetGroup(String group, Start to);

  /** Likewise in one topic. The group is created if it is new. */
  CompletionStage<GroupDescription> resetGroup(String group, String topic, Start to);

  /** Forgets a group and its positions. Refused with {@code CONFLICT} while it has members. */
  CompletionStage<Void> deleteGroup(String group);

  /** The transactions that are open, or whose outcome has yet to reach every participant, by id. */
  CompletionStage<List<TransactionDescription>> listTransactions();

  /**
   * Aborts an open transaction now, as its time-out would, so that readers get past it. Its
   * producer can begin another. Refused with {@code NOT_FOUND} if the id has none open.
   */
  CompletionStage<Void> abortTransaction(String id);

  /**
   * Adds a backup of the whole cluster to a directory of this machine, which is made if it is
   * missing. The backup shows one moment after this call, as if every node had crashed then, so it
   * holds all that was acknowledged before. Acknowledgements wait for about one round trip to every
   * leader. Only what the directory's last backup lacks is copied. {@link Backups} restores it.
   *
   * <p>The stage completes when the backup is durable. A failure leaves earlier backups whole. It
   * is refused with {@code CONFLICT} if the directory is in use or another cluster's, and with
   * {@code UNAVAILABLE} if a partition stays out of reach.
   */
  CompletionStage<Backup> backup(Path directory);

  /** Every registered node, by id, as far as this node has heard. */
  CompletionStage<List<NodeDescription>> listNodes();

  /**
   * Starts moving a node's replicas and its vote to other nodes, a few at a time. It gets no new
   * ones, even after a restart. {@link #listNodes} shows the progress. Refused with {@code
   * CONFLICT} if the other nodes are too few for some topic.
   */
  CompletionStage<Void> drainNode(int id);

  /** Ends a drain, so that the node gets its share of replicas again. */
  CompletionStage<Void> resumeNode(int id);

  /**
   * Forgets a node that is gone for good, and makes its replicas anew elsewhere. Its directory
   * cannot join again. Refused with {@code CONFLICT} while it runs, or if no other node is known to
   * hold all of some partition.
   */
  default CompletionStage<Void> removeNode(int id) {
    return removeNode(id, false);
  }

  /**
   * Likewise. With {@code acceptLoss}, a partition that only this node held goes on from the best
   * log that is left, or from an empty one, and so loses acknowledged records.
   */
  CompletionStage<Void> removeNode(int id, boolean acceptLoss);

  /**
   * The class shapes that the engine has stored, with which a Kryo value can be shown without its
   * class. A live view, which is empty until the engine is ready.
   */
  Shapes shapes();

  /**
   * The same calls, but their stages complete on this executor, and so even while handlers block
   * every thread of theirs. That does not reach to {@link #access}.
   */
  Admin completingOn(Executor executor);

  /** The users and rules of the Kafka listener and the HTTP API. */
  Access access();
}
