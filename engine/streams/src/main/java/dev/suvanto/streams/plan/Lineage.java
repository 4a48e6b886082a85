package dev.suvanto.streams.plan;

import dev.suvanto.TopicPartition;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;

/**
 * The source partitions that a lane's records stem from, each as often as there are ways from it.
 *
 * <p>A task tells its readers the sum of its own positions and of what its writers have told it.
 * Positions only grow, so a lane has brought all that the sources held at some moment once its sum
 * has reached the same sum of their ends. That is how a task knows, through any number of
 * repartitions, that an input is read to its end.
 */
public final class Lineage {
  private final Map<TopicPartition, Long> ways = new LinkedHashMap<>();

  /**
   * Of a source's partition, or of what one task writes to a repartition.
   *
   * @param origin that partition, or that task's
   */
  public Lineage(Plan plan, Vertex entry, int origin) {
    add(plan, entry, origin);
  }

  private void add(Plan plan, Vertex entry, int origin) {
    if (!entry.isRepartition()) {
      ways.merge(new TopicPartition(plan.topicOf(entry), origin), 1L, Long::sum);
      return;
    }
    for (var earlier : entry.entries()) {
      plan.origins(earlier, origin).forEach(from -> add(plan, earlier, from));
    }
  }

  public Set<TopicPartition> sources() {
    return ways.keySet();
  }

  public long sum(ToLongFunction<TopicPartition> offsets) {
    return ways.entrySet().stream()
        .mapToLong(way -> way.getValue() * offsets.applyAsLong(way.getKey()))
        .sum();
  }
}
