package dev.suvanto.actors.routing;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** The dispatcher's requests by partition, each partition's in the order in which they came. */
final class OpenCalls<Q, A> {
  private final Map<UUID, Map<Integer, Set<Call<Q, A>>>> byTopic = new LinkedHashMap<>();

  void add(Call<Q, A> call) {
    byTopic
        .computeIfAbsent(call.partition.topicId(), first -> new LinkedHashMap<>())
        .computeIfAbsent(call.partition.index(), first -> new LinkedHashSet<>())
        .add(call);
  }

  boolean contains(Call<Q, A> call) {
    return beside(call).contains(call);
  }

  boolean remove(Call<Q, A> call) {
    var topic = byTopic.get(call.partition.topicId());
    var calls = topic == null ? null : topic.get(call.partition.index());
    if (topic == null || calls == null || !calls.remove(call)) {
      return false;
    }
    if (calls.isEmpty()) {
      topic.remove(call.partition.index());
    }
    if (topic.isEmpty()) {
      byTopic.remove(call.partition.topicId());
    }
    return true;
  }

  /** The later requests of the same kind and partition that have never left this node. */
  List<Call<Q, A>> unsentBehind(Call<Q, A> call) {
    return beside(call).stream()
        .dropWhile(other -> other != call)
        .filter(other -> other != call && other.retry == call.retry && !other.isSent())
        .toList();
  }

  List<Call<Q, A>> all() {
    return of(byTopic.keySet());
  }

  List<Call<Q, A>> of(Collection<UUID> topics) {
    return topics.stream()
        .flatMap(topic -> byTopic.getOrDefault(topic, Map.of()).values().stream())
        .flatMap(Set::stream)
        .toList();
  }

  private Set<Call<Q, A>> beside(Call<Q, A> call) {
    return byTopic
        .getOrDefault(call.partition.topicId(), Map.of())
        .getOrDefault(call.partition.index(), Set.of());
  }
}
