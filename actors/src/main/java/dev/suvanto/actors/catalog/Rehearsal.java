package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.Change.AddPartitions;
import dev.suvanto.actors.catalog.Change.CreateTopic;
import dev.suvanto.actors.catalog.Change.IfPresent;
import dev.suvanto.actors.fault.Fault;
import java.util.Map;
import java.util.Set;

/**
 * What the {@link Catalog}'s calls would make of a topic in this state, by the same rules, changing
 * nothing. Each throws the {@link Fault} with which the real call would fail.
 */
public record Rehearsal(CatalogState state) {
  public TopicInfo createTopic(String name, int partitions, Map<String, String> settings) {
    TopicNames.check(name);
    return after(
        name, new CreateTopic(name, partitions, TopicSettings.of(settings), IfPresent.REFUSE, 0));
  }

  public TopicInfo alterTopic(String name, Map<String, String> set, Set<String> reset) {
    return after(name, RaftCatalog.alteration(name, set, reset));
  }

  public TopicInfo addPartitions(String name, int total, boolean force) {
    return after(name, new AddPartitions(name, total, force));
  }

  private TopicInfo after(String name, Change change) {
    return change.applyTo(state).existingTopic(name);
  }
}
