package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.stage.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** What the decisions of one round share. Each group that it touches is rebalanced at its end. */
final class Round {
  final CatalogState catalog;
  final Clock clock;
  private final Map<String, Group> groups;
  private final Consumer<GroupEvent> record;
  private final Set<String> touched = new LinkedHashSet<>();
  private final List<Notice> answers = new ArrayList<>();

  Round(GroupRules rules, Map<String, Group> groups, Consumer<GroupEvent> record) {
    catalog = rules.catalog().get();
    clock = rules.clock();
    this.groups = groups;
    this.record = record;
  }

  Collection<Group> groups() {
    return groups.values();
  }

  Optional<Group> find(String name) {
    return Optional.ofNullable(groups.get(name));
  }

  Group findOrCreate(String name) {
    if (!groups.containsKey(name)) {
      record(new GroupEvent.Created(name, 0));
    }
    return find(name).orElseThrow();
  }

  boolean exists(PartitionId partition) {
    return partition.index() >= 0 && catalog.partition(partition).isPresent();
  }

  void record(GroupEvent event) {
    record.accept(event);
  }

  void touch(Group group) {
    touched.add(group.state().name());
  }

  /** It is made known once the round is durable. */
  void tell(Notice notice) {
    answers.add(notice);
  }

  List<Notice> finish() {
    var notices = new ArrayList<Notice>();
    for (var name : touched) {
      find(name).ifPresent(group -> notices.addAll(group.rebalancer().step(catalog, record)));
    }
    notices.addAll(answers);
    return notices;
  }
}
