package dev.suvanto.actors.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.LogPosition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A member that notes what it is told. Unless it is made slow, it releases at once. */
final class Probe {
  static final Duration DEADLINE = Duration.ofMinutes(1);

  final Set<String> topics;
  final Membership membership;
  final List<MemberEvent> events = new ArrayList<>();

  /** Each with the position that it came with. */
  final Map<PartitionId, Optional<LogPosition>> owned = new LinkedHashMap<>();

  /** Revoked or lost, and not yet released. */
  final Set<PartitionId> owed = new LinkedHashSet<>();

  boolean slow;
  Optional<Fault> failure = Optional.empty();
  Consumer<MemberEvent.Assigned> beforeAssigned = assigned -> {};

  Probe(Groups groups, String group, String name, String... topics) {
    this(groups, group, new MemberSpec(name, Set.of(topics), DEADLINE));
  }

  Probe(Groups groups, String group, MemberSpec spec) {
    topics = spec.topics();
    membership = groups.join(group, spec, this::hear);
  }

  CompletableFuture<Void> commit(PartitionId partition, long offset) {
    return membership.commit(Map.of(partition, LogPosition.at(offset))).toCompletableFuture();
  }

  void release() {
    owned.keySet().removeAll(owed);
    membership.release(new LinkedHashSet<>(owed));
    owed.clear();
  }

  CompletableFuture<Void> leave() {
    owned.clear();
    return membership.leave().toCompletableFuture();
  }

  void die() {
    owned.clear();
    membership.abandon();
  }

  private void hear(MemberEvent event) {
    assertThat(failure).as("an end before %s", event).isEmpty();
    events.add(event);
    if (event instanceof MemberEvent.Assigned assigned) {
      beforeAssigned.accept(assigned);
      owned.putAll(assigned.partitions());
    } else if (event instanceof MemberEvent.Revoke revoke) {
      owed.addAll(revoke.partitions());
    } else if (event instanceof MemberEvent.Lost lost) {
      owned.keySet().removeAll(lost.partitions());
      owed.addAll(lost.partitions());
    } else if (event instanceof MemberEvent.Failed failed) {
      owned.clear();
      failure = Optional.of(failed.fault());
    }
    if (!slow && !owed.isEmpty()) {
      release();
    }
  }
}
