package dev.suvanto.actors.group;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Who is in a group, and who was lately put out of it. */
final class Roster {
  static final int MAX_EVICTIONS = 16;

  private final Map<MemberId, GroupEvent.Joined> members = new LinkedHashMap<>();
  private final Deque<GroupEvent.Evicted> evictions = new ArrayDeque<>();

  private final Map<MemberId, GroupEvent.Tasked> tasked = new LinkedHashMap<>();
  private final Map<MemberId, GroupEvent.StandingBy> standingBy = new LinkedHashMap<>();

  void add(GroupEvent.Tasked member) {
    tasked.put(member.member(), member);
  }

  void add(GroupEvent.StandingBy member) {
    standingBy.put(member.member(), member);
  }

  void add(GroupEvent.Joined member) {
    members.put(member.member(), member);
  }

  void remove(MemberId member) {
    members.remove(member);
    tasked.remove(member);
    standingBy.remove(member);
  }

  void note(GroupEvent.Evicted eviction) {
    if (evictions.size() == MAX_EVICTIONS) {
      evictions.removeFirst();
    }
    evictions.addLast(eviction);
  }

  Optional<GroupEvent.Joined> find(MemberId member) {
    return Optional.ofNullable(members.get(member));
  }

  /** In the order in which they joined. */
  Collection<GroupEvent.Joined> members() {
    return members.values();
  }

  Collection<GroupEvent.Evicted> evictions() {
    return evictions;
  }

  Optional<TaskSpec> tasksOf(MemberId member) {
    return Optional.ofNullable(tasked.get(member)).map(GroupEvent.Tasked::tasks);
  }

  Set<TaskId> standbysOf(MemberId member) {
    var stored = standingBy.get(member);
    return stored == null ? Set.of() : stored.tasks();
  }

  boolean runsTasks() {
    return !tasked.isEmpty();
  }

  void summarize(List<GroupEvent> events) {
    events.addAll(members.values());
    events.addAll(evictions);
    events.addAll(tasked.values());
    events.addAll(standingBy.values());
  }

  Set<String> topics() {
    var topics = new LinkedHashSet<String>();
    members.values().forEach(member -> topics.addAll(member.topics()));
    return topics;
  }
}
