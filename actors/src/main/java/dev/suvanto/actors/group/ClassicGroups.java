package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.classic.ClassicAnswer;
import dev.suvanto.actors.group.classic.ClassicCall;
import dev.suvanto.actors.group.classic.ClassicError;
import dev.suvanto.actors.group.classic.ClassicLimits;
import dev.suvanto.actors.group.classic.Identity;
import dev.suvanto.actors.group.classic.Phase;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;

/**
 * The same groups as Kafka's clients use them, from any node. A group has either Kafka members or
 * the engine's own at one time, and one set of positions. Thread-safe, and no call blocks. A stage
 * fails with a {@code Fault} if the name is bad or the coordinator cannot decide, and is not
 * repeated if it may have had an effect.
 */
public interface ClassicGroups {
  /** A group with the engine's own members shows as a stable group of consumers. */
  record Listing(String group, String protocolType, Phase phase) {}

  /** {@code inUse} are the topics that members read, whose positions have been kept. */
  record Forgetting(ClassicError error, Set<String> inUse) {}

  ClassicLimits limits();

  /** What it answers is durable. */
  CompletionStage<ClassicAnswer> call(String group, ClassicCall call);

  /**
   * Durably stores positions, all or none, and in the order of one thread's calls. A negative
   * offset removes its partition's position.
   *
   * @param generation negative for a sender that is no member
   * @param transactor if present, the positions are {@linkplain Groups#stage staged} for it, and a
   *     negative offset is passed over. The stage fails with {@code FENCED} if it has no open
   *     transaction with this group.
   */
  CompletionStage<ClassicError> commit(
      String group,
      Identity identity,
      int generation,
      Optional<Transactor> transactor,
      Map<PartitionId, Bookmark> bookmarks);

  /** Durably removes the positions in topics that no member reads. */
  CompletionStage<Forgetting> forget(String group, List<PartitionId> partitions);

  /** The groups that are stored in the chosen journals, by name. */
  CompletionStage<List<Listing>> list(Predicate<PartitionId> journals);

  /** The partition whose leader coordinates the group. Only once the node has started. */
  PartitionId journalOf(String group);
}
