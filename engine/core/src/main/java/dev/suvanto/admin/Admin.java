package dev.suvanto.admin;

import dev.suvanto.RefusedException;
import dev.suvanto.Start;
import dev.suvanto.codec.Shapes;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;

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

  /** The users' topics, sorted by name. The engine's own are left out, but can be described. */
  CompletionStage<List<TopicSummary>> listTopics();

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

  /**
   * The class shapes that the engine has stored, with which a Kryo value can be shown without its
   * class. A live view, which is empty until the engine is ready.
   */
  Shapes shapes();
}
