package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.GroupEvent.Settled;
import dev.suvanto.actors.group.GroupEvent.Staged;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The positions that wait for their transactions, in the order in which they were staged. Whatever
 * is committed takes its partition out of all that was staged before it, so the latest position
 * wins in whichever order transactions end.
 */
final class Stagings {
  static final int MAX_STAGINGS = 10_000;

  /** A late request of a producer that has been forgotten is left to the {@link Sweeper}. */
  static final int MAX_FENCES = 1_024;

  /** What is left of one request. It equals only itself, and a recovery makes new ones. */
  static final class Staging {
    final String group;
    final Transactor transactor;
    private final Map<PartitionId, Bookmark> bookmarks;

    private Staging(Staged staged) {
      group = staged.group();
      transactor = staged.transactor();
      bookmarks = new LinkedHashMap<>(staged.bookmarks());
    }
  }

  private final List<Staging> waiting = new ArrayList<>();

  /** The highest epochs that each producer was settled with, the longest idle first. */
  private final Map<Long, Settled> fences = new LinkedHashMap<>();

  void stage(Staged staged) {
    unstage(staged.transactor(), staged.bookmarks().keySet());
    waiting.add(new Staging(staged));
  }

  void unstage(Transactor transactor, Collection<PartitionId> partitions) {
    strike(
        waiting.stream().filter(each -> each.transactor.equals(transactor)).toList(), partitions);
  }

  /** These partitions have a position that is later than all that is staged. */
  void supersede(Collection<PartitionId> partitions) {
    strike(waiting, partitions);
  }

  /** Gives the positions that are now committed. */
  Map<PartitionId, Bookmark> settle(Settled verdict) {
    var committed = new LinkedHashMap<PartitionId, Bookmark>();
    for (int i = waiting.size() - 1; i >= 0; i--) {
      var staging = waiting.get(i);
      var by = staging.transactor;
      if (by.producerId() != verdict.producerId() || by.epoch() > verdict.epoch()) {
        committed.keySet().forEach(staging.bookmarks::remove);
        continue;
      }
      if (verdict.commit() && by.epoch() == verdict.epoch()) {
        committed.putAll(staging.bookmarks);
      }
      staging.bookmarks.clear();
    }
    waiting.removeIf(staging -> staging.bookmarks.isEmpty());
    raiseFence(verdict);
    return committed;
  }

  boolean fences(Transactor transactor) {
    var last = fences.get(transactor.producerId());
    return last != null && last.epoch() > transactor.epoch();
  }

  boolean fences(Settled verdict) {
    var last = fences.get(verdict.producerId());
    return last != null && last.coordinatorEpoch() > verdict.coordinatorEpoch();
  }

  Set<PartitionId> undecided() {
    var partitions = new LinkedHashSet<PartitionId>();
    waiting.forEach(staging -> partitions.addAll(staging.bookmarks.keySet()));
    return partitions;
  }

  /** For each undecided partition, the id of the first transaction that it waits for. */
  Map<PartitionId, String> awaited() {
    var ids = new HashMap<PartitionId, String>();
    for (var staging : waiting) {
      staging
          .bookmarks
          .keySet()
          .forEach(each -> ids.putIfAbsent(each, staging.transactor.transactionalId()));
    }
    return ids;
  }

  /** None, if it is no longer waiting. */
  List<PartitionId> partitionsOf(Staging staging) {
    return waiting.contains(staging) ? List.copyOf(staging.bookmarks.keySet()) : List.of();
  }

  List<Staging> waiting() {
    return Collections.unmodifiableList(waiting);
  }

  void summarize(List<GroupEvent> events) {
    events.addAll(fences.values());
    for (var each : waiting) {
      events.add(new Staged(each.group, each.transactor, new LinkedHashMap<>(each.bookmarks)));
    }
  }

  private void strike(List<Staging> from, Collection<PartitionId> partitions) {
    from.forEach(staging -> partitions.forEach(staging.bookmarks::remove));
    waiting.removeIf(staging -> staging.bookmarks.isEmpty());
  }

  private void raiseFence(Settled verdict) {
    var last = fences.remove(verdict.producerId());
    fences.put(
        verdict.producerId(),
        last == null || verdict.epoch() >= last.epoch()
            ? verdict
            : new Settled(
                verdict.group(),
                verdict.producerId(),
                last.epoch(),
                false,
                verdict.coordinatorEpoch()));
    if (fences.size() > MAX_FENCES) {
      fences.remove(fences.keySet().iterator().next());
    }
  }
}
