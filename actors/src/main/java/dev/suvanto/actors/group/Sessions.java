package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.stage.Address;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The members that one coordinator hears from. None of this is stored. */
final class Sessions {
  /** One member's stay, from its first word until its leaving is durable. */
  static final class Session {
    final String group;
    final Address<Word> replyTo;
    final Function<PartitionId, PartitionActivity> activity;
    private int silentBeats;

    /** Set once it is on its way out, and repeated until the coordinator has stored it. */
    private GroupCommand.@Nullable Leave leave;

    Session(
        String group, Address<Word> replyTo, Function<PartitionId, PartitionActivity> activity) {
      this.group = group;
      this.replyTo = replyTo;
      this.activity = activity;
    }
  }

  private final GroupSettings settings;
  private final Map<MemberId, Session> sessions = new LinkedHashMap<>();

  Sessions(GroupSettings settings) {
    this.settings = settings;
  }

  /** Says whether the member may join, which it may not once it is on its way out. */
  boolean open(MemberId member, Session session) {
    return sessions.computeIfAbsent(member, first -> session).leave == null;
  }

  void close(MemberId member) {
    sessions.remove(member);
  }

  Optional<Session> find(MemberId member) {
    return Optional.ofNullable(sessions.get(member));
  }

  boolean isEmpty() {
    return sessions.isEmpty();
  }

  /** Notes a heartbeat, and says whether the member still has its place. */
  boolean heard(MemberId member) {
    var session = sessions.get(member);
    if (session == null || session.leave != null) {
      return false;
    }
    session.silentBeats = 0;
    return true;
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
