package dev.suvanto.streams.plan;

import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.topology.Step;
import java.util.LinkedHashMap;
import java.util.List;

/**
 * Steps that run together, as one task for each partition.
 *
 * @param name that of the first of its input topics
 * @param entries the sources and repartitions that it reads
 * @param order its operators and exits, in the order of the topology
 */
public record Section(String name, int partitions, List<Vertex> entries, List<Vertex> order) {

  /** The sinks and repartitions that it writes. */
  public List<Vertex> exits() {
    return order.stream().filter(vertex -> !(vertex.step() instanceof Step.Apply)).toList();
  }

  public List<StoreSpec<?>> stores() {
    var byName = new LinkedHashMap<String, StoreSpec<?>>();
    for (var vertex : order) {
      if (vertex.step() instanceof Step.Apply apply) {
        apply.stores().forEach(spec -> byName.put(spec.name(), spec));
      }
    }
    return List.copyOf(byName.values());
  }
}
