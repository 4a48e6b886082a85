package dev.suvanto.actors.group.classic;

import java.util.Map;
import org.apache.pekko.util.ByteString;

/** A stored fact about a group's Kafka members. */
public sealed interface ClassicEvent {
  /** It takes the place of any member with the same id or the same instance id. */
  record Enrolled(ClassicMember member) implements ClassicEvent {}

  record Withdrawn(String memberId) implements ClassicEvent {}

  /** A round of joining begins. */
  record Unsettled() implements ClassicEvent {}

  /** A round of joining ends. Protocol and leader are empty if nobody is left. */
  record Formed(int generation, String protocolType, String protocol, String leader)
      implements ClassicEvent {}

  /** The leader's assignment, by member id. */
  record Assigned(Map<String, ByteString> assignments) implements ClassicEvent {}
}
