package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.group.GroupEvent.Committed;
import dev.suvanto.actors.group.GroupEvent.Created;
import dev.suvanto.actors.group.GroupEvent.Evicted;
import dev.suvanto.actors.group.GroupEvent.Granted;
import dev.suvanto.actors.group.GroupEvent.Joined;
import dev.suvanto.actors.group.GroupEvent.Left;
import dev.suvanto.actors.group.GroupEvent.Released;
import dev.suvanto.actors.group.GroupEvent.Revoked;
import dev.suvanto.actors.group.GroupEvent.TopicDropped;
import dev.suvanto.actors.group.classic.ClassicMember;
import dev.suvanto.actors.group.classic.Roll;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongSupplier;

/** All that is stored about one group, and its timeline. Only events change it. */
record GroupState(
    String name,
    Roster roster,
    Ownership ownership,
    Offsets offsets,
    Stagings stagings,
    Roll roll,
    Timeline timeline) {
  GroupState(Created created, LongSupplier nowMs) {
    this(
        created.group(),
        new Roster(),
        new Ownership(created.epoch()),
        new Offsets(),
        new Stagings(),
        new Roll(),
        new Timeline(nowMs));
  }

  void apply(GroupEvent event) {
    if (event instanceof Committed committed) {
      commit(Bookmark.bare(committed.positions()));
      committed.positions().keySet().forEach(id -> ownership.committed(id, committed.sequence()));
    } else if (event instanceof Joined joined) {
      roster.add(joined);
    } else if (event instanceof Left left) {
      roster.remove(left.member());
      ownership.releaseAll(left.member());
      timeline.membersChanged();
    } else if (event instanceof Evicted evicted) {
      roster.note(evicted);
    } else if (event instanceof Granted granted) {
      ownership.grant(granted.member(), granted.epoch(), granted.partitions());
      timeline.tenuresChanged(granted.partitions());
    } else if (event instanceof Revoked revoked) {
      revoked.partitions().forEach(ownership::revoke);
      timeline.tenuresChanged(revoked.partitions());
    } else if (event instanceof Released released) {
      released.partitions().forEach(ownership::release);
    } else if (event instanceof GroupEvent.Bookmarked bookmarked) {
      commit(bookmarked.bookmarks());
    } else if (event instanceof GroupEvent.Staged staged) {
      stagings.stage(staged);
    } else if (event instanceof GroupEvent.Settled settled) {
      stagings.settle(settled).forEach(this::move);
    } else if (event instanceof GroupEvent.Unstaged unstaged) {
      stagings.unstage(unstaged.transactor(), unstaged.partitions());
    } else if (event instanceof GroupEvent.Forgotten forgotten) {
      forgotten.partitions().forEach(offsets::remove);
      stagings.supersede(forgotten.partitions());
    } else if (event instanceof GroupEvent.Classic classic) {
      var phase = roll.phase();
      roll.apply(classic.event());
      if (roll.phase() != phase) {
        timeline.membersChanged();
      }
    } else if (event instanceof GroupEvent.Tasked tasked) {
      roster.add(tasked);
    } else if (event instanceof GroupEvent.StandingBy standingBy) {
      roster.add(standingBy);
    } else {
      offsets.drop(((TopicDropped) event).topicId());
      timeline.drop(((TopicDropped) event).topicId());
    }
  }

  private void commit(Map<PartitionId, Bookmark> bookmarks) {
    bookmarks.forEach(this::move);
    stagings.supersede(bookmarks.keySet());
  }

  private void move(PartitionId partition, Bookmark bookmark) {
    if (offsets.put(partition, bookmark)) {
      timeline.moved(partition);
    }
  }

  /** Adds the events that rebuild this state. */
  void summarize(List<GroupEvent> events) {
    events.add(new Created(name, ownership.epoch()));
    roster.summarize(events);
    ownership
        .tenures()
        .forEach(
            (partition, held) -> {
              events.add(new Granted(name, held.member(), held.epoch(), List.of(partition)));
              if (held.revoking()) {
                events.add(new Revoked(name, List.of(partition)));
              }
              if (held.sequence() > 0) {
                var position = offsets.get(partition).orElseThrow();
                events.add(new Committed(name, held.sequence(), Map.of(partition, position)));
              }
            });
    events.add(new GroupEvent.Bookmarked(name, offsets.copy()));
    stagings.summarize(events);
    roll.summary().forEach(event -> events.add(new GroupEvent.Classic(name, event)));
  }

  Optional<String> anyMemberName() {
    return roster.members().stream()
        .findFirst()
        .map(Joined::name)
        .or(() -> roll.members().stream().findFirst().map(ClassicMember::name));
  }

  /** Whether the engine's own members are in it. */
  boolean isNative() {
    return !roster.members().isEmpty();
  }

  Notice.Assignment assignmentOf(MemberId member) {
    var grants = new LinkedHashMap<PartitionId, Notice.Grant>();
    var tenures = ownership.tenures();
    for (var partition : ownership.heldBy(member)) {
      var held = Objects.requireNonNull(tenures.get(partition));
      grants.put(
          partition, new Notice.Grant(held.epoch(), held.revoking(), offsets.get(partition)));
    }
    return new Notice.Assignment(member, grants, roster.standbysOf(member));
  }
}
