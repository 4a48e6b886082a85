package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.routing.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The members that one coordinator hears from. None of this is stored. */
final class Sessions {
  /** One member's stay, from when it is first heard or read of until its leaving is durable. */
  static final class Session {
    final String group;
    Reply<Word> reply = Reply.unheard();
    Map<PartitionId, PartitionActivity> activities = Map.of();
    private int silentBeats;

    /** Set once it is on its way out, and repeated until the coordinator has stored it. */
    private GroupCommand.@Nullable Leave leave;

    Session(String group) {
      this.group = group;
    }
  }

  private static final int SUSPECT_BEATS = 3;

  private final GroupSettings settings;
  private final Map<MemberId, Session> sessions = new LinkedHashMap<>();

  Sessions(GroupSettings settings) {
    this.settings = settings;
  }

  /** The member's session, which starts now if it has none. */
  Session open(String group, MemberId member) {
    return sessions.computeIfAbsent(member, first -> new Session(group));
  }

  Optional<Session> close(MemberId member) {
    return Optional.ofNullable(sessions.remove(member));
  }

  List<Session> closeAll() {
    var all = List.copyOf(sessions.values());
    sessions.clear();
    return all;
  }

  /** Whether the member has its place, and is not on its way out. */
  boolean stays(MemberId member) {
    var session = sessions.get(member);
    return session != null && session.leave == null;
  }

  Optional<Session> find(MemberId member) {
    return Optional.ofNullable(sessions.get(member));
  }

  boolean isEmpty() {
    return sessions.isEmpty();
  }

  /** Notes a heartbeat, and says whether the member still has its place. */
  boolean heard(MemberId member, Map<PartitionId, PartitionActivity> activities) {
    var session = sessions.get(member);
    if (session == null || session.leave != null) {
      return false;
    }
    session.silentBeats = 0;
    session.activities = activities;
    return true;
  }

  /** How long it has been silent, if that is more than a late heartbeat explains. */
  Optional<Duration> silence(Session session) {
    return Optional.of(settings.heartbeat().multipliedBy(session.silentBeats))
        .filter(any -> session.silentBeats >= SUSPECT_BEATS);
  }

  void leaving(GroupCommand.Leave leave) {
    find(leave.member()).ifPresent(session -> session.leave = leave);
  }

  /** Lets one heartbeat's time pass, and gives the members that must now go. */
  List<GroupCommand.Leave> beat(boolean repeatLeaves) {
    var leaves = new ArrayList<GroupCommand.Leave>();
    sessions.forEach(
        (member, session) -> {
          if (session.leave != null) {
            if (repeatLeaves) {
              leaves.add(session.leave);
            }
          } else if (settings.spans(session.silentBeats++, settings.sessionTimeout())) {
            var why = "it sent no heartbeat for " + settings.sessionTimeout().toMillis() + " ms";
            session.leave = new GroupCommand.Leave(session.group, member, Optional.of(why));
            leaves.add(session.leave);
          }
        });
    return leaves;
  }
}
