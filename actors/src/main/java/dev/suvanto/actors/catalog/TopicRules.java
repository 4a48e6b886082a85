package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.Change.AddPartitions;
import dev.suvanto.actors.catalog.Change.AlterTopic;
import dev.suvanto.actors.catalog.Change.CreateTopic;
import dev.suvanto.actors.catalog.Change.IfPresent;
import dev.suvanto.actors.fault.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Decides whether a topic may be made or changed, and where its partitions live. */
final class TopicRules {
  static final int MAX_PARTITIONS = 10_000;
  static final int MAX_PARTITIONS_IN_ALL = 200_000;

  private TopicRules() {}

  static CatalogState create(CatalogState state, CreateTopic create) {
    var existing = state.topic(create.name()).orElse(null);
    if (existing == null) {
      var id = state.nextTopicId(create.random());
      var empty = new TopicInfo(id, create.name(), create.settings(), List.of(), false);
      return grow(state, empty, create.partitions());
    }
    if (create.ifPresent() == IfPresent.REFUSE) {
      throw new Fault(
          Fault.Kind.ALREADY_EXISTS,
          "Topic '%s' already exists, and is unchanged. Alter it, or choose another name."
              .formatted(create.name()));
    }
    if (create.ifPresent() == IfPresent.COMPARE) {
      compare(existing, create);
    }
    return state;
  }

  private static void compare(TopicInfo existing, CreateTopic wanted) {
    checkCount(wanted.name(), wanted.partitions());
    if (existing.partitions().size() < wanted.partitions()) {
      throw new Fault(
          Fault.Kind.CONFLICT,
          "Topic '%s' has %s partitions, but %s were asked for. It is unchanged, since more partitions would move keys. Ask for %s, or add partitions by force."
              .formatted(
                  existing.name(),
                  existing.partitions().size(),
                  wanted.partitions(),
                  existing.partitions().size()));
    }
    var effective = existing.settings().effective();
    for (var stated : wanted.settings().overrides().entrySet()) {
      var actual = effective.get(stated.getKey());
      if (!stated.getValue().equals(actual)) {
        throw new Fault(
            Fault.Kind.CONFLICT,
            "Topic '%s' has %s=%s, but %s was asked for. It is unchanged. Ask for what it has, or alter the topic first."
                .formatted(existing.name(), stated.getKey(), actual, stated.getValue()));
      }
    }
  }

  static CatalogState alter(CatalogState state, AlterTopic alter) {
    var topic = usersTopic(state, alter.name());
    var settings = topic.settings().altered(alter.set(), alter.reset());
    if (settings.equals(topic.settings())) {
      return state;
    }
    var partitions =
        topic.partitions().stream()
            .map(
                partition ->
                    new Succession(
                            partition, settings, settings.diskDurability(), state.nodesById())
                        .settle())
            .toList();
    var altered = new TopicInfo(topic.id(), topic.name(), settings, partitions, topic.keysMoved());
    if (settings.nodesNeeded() > topic.settings().nodesNeeded()) {
      checkReplicas(state, altered);
    }
    return settings.diskDurability() && !topic.settings().diskDurability()
        ? awaitingForce(state.withTopic(altered), altered)
        : state.withTopic(altered);
  }

  static CatalogState addPartitions(CatalogState state, AddPartitions add) {
    var topic = usersTopic(state, add.name());
    int present = topic.partitions().size();
    if (add.total() == present) {
      return state;
    }
    if (add.total() < present) {
      throw new Fault(
          Fault.Kind.INVALID,
          "Topic '%s' has %s partitions, and cannot shrink to %s without losing records. Copy it to a new topic instead."
              .formatted(topic.name(), present, add.total()));
    }
    checkCount(topic.name(), add.total());
    if (!add.force()) {
      throw new Fault(
          Fault.Kind.CONFLICT,
          "Growing topic '%s' from %s to %s partitions would move keys: a key's new records would no longer follow or replace its old ones, and no SQL sink could upsert from it any more. The topic is unchanged. If it has no keys, or that is acceptable, force the change."
              .formatted(topic.name(), present, add.total()));
    }
    var moved = new TopicInfo(topic.id(), topic.name(), topic.settings(), topic.partitions(), true);
    return grow(state, moved, add.total());
  }

  static TopicInfo usersTopic(CatalogState state, String name) {
    var topic = state.existingTopic(name);
    if (name.startsWith(PartitionId.JOURNAL)) {
      throw new Fault(
          Fault.Kind.INVALID,
          "Topic '%s' is part of the journal, and cannot be changed or deleted: its entities would lose their sequence numbers. To free its space, delete their events and snapshots through Pekko Persistence, then compact it."
              .formatted(name));
    }
    if (topic.internal()) {
      throw new Fault(
          Fault.Kind.INVALID,
          "Topic '" + name + "' belongs to the engine, and cannot be changed or deleted.");
    }
    return topic;
  }

  private static CatalogState grow(CatalogState state, TopicInfo topic, int total) {
    checkCount(topic.name(), total);
    checkReplicas(state, topic);
    int added = total - topic.partitions().size();
    if (state.partitionCount() + added > MAX_PARTITIONS_IN_ALL) {
      throw new Fault(
          Fault.Kind.INVALID,
          "Topic '%s' cannot get %s more partitions: there are %s in all, and the limit is %s. Use fewer, or delete a topic."
              .formatted(topic.name(), added, state.partitionCount(), MAX_PARTITIONS_IN_ALL));
    }
    int copies = topic.settings().replicasAmong(state.storageNodes().size());
    var placement = new Placement(state, topic);
    var partitions = new ArrayList<>(topic.partitions());
    // A restored topic's epochs have leapt, and a reader may know this partition from the original.
    int epoch = partitions.stream().mapToInt(PartitionInfo::leaderEpoch).max().orElse(0);
    while (partitions.size() < total) {
      partitions.add(
          Succession.first(placement.next(copies), epoch, topic.settings(), state.nodesById()));
    }
    return state.withTopic(topic.with(partitions));
  }

  /**
   * Under {@code disk} durability a replica is trusted after any restart, but it may yet lose what
   * it has not forced under {@code memory}. The same goes for the decisions on those records.
   */
  private static CatalogState awaitingForce(CatalogState state, TopicInfo topic) {
    var revision = new Revision(state);
    Stream.concat(Stream.of(topic), state.topic(PartitionId.TRANSACTIONS).stream())
        .flatMap(each -> each.partitionIds().stream())
        .forEach(id -> revision.revise(id.topicId(), id.index(), at -> at.awaitForce(true)));
    return revision.done();
  }

  private static void checkCount(String name, int partitions) {
    if (partitions < 1 || partitions > MAX_PARTITIONS) {
      throw new Fault(
          Fault.Kind.INVALID,
          "Topic '%s' cannot have %s partitions. Choose from 1 to %s."
              .formatted(name, partitions, MAX_PARTITIONS));
    }
  }

  private static void checkReplicas(CatalogState state, TopicInfo topic) {
    int replicas = topic.settings().nodesNeeded();
    int nodes = state.storageNodes().size();
    if (replicas > nodes) {
      throw new Fault(
          Fault.Kind.INVALID,
          "Topic '%s' cannot have %s replicas: each needs a node of its own, and %s registered. Ask for at most %s, or for auto."
              .formatted(topic.name(), replicas, nodes == 1 ? "1 is" : nodes + " are", nodes));
    }
  }
}
