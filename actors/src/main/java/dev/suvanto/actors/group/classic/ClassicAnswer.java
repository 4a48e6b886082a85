package dev.suvanto.actors.group.classic;

import java.util.List;
import org.apache.pekko.util.ByteString;

/** What a {@link ClassicCall} gets. */
public sealed interface ClassicAnswer {
  /** A refusal, or a heartbeat's {@link ClassicError#NONE}. */
  record Verdict(ClassicError error) implements ClassicAnswer {}

  /** The member should join again under this id. */
  record Named(String memberId) implements ClassicAnswer {}

  /** {@code members} is empty for all but the leader. */
  record Joined(
      int generation,
      String protocolType,
      String protocol,
      String leader,
      String memberId,
      boolean skipAssignment,
      List<Seat> members)
      implements ClassicAnswer {}

  record Synced(String protocolType, String protocol, ByteString assignment)
      implements ClassicAnswer {}

  /** One verdict for each member that was named. */
  record Left(List<ClassicError> errors) implements ClassicAnswer {}

  /** The protocol, and the members' bytes, are empty unless the group is stable. */
  record Described(Phase phase, String protocolType, String protocol, List<Seat> members)
      implements ClassicAnswer {}

  /** A member as others see it, with its metadata under the group's protocol. */
  record Seat(
      Identity identity,
      String clientId,
      String host,
      ByteString metadata,
      ByteString assignment) {}
}
