package dev.suvanto.actors.group.classic;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.pekko.util.ByteString;

/**
 * What a Kafka client asks about membership. Any of them may be {@link ClassicAnswer.Verdict
 * refused}.
 */
public sealed interface ClassicCall {
  /**
   * Is answered with {@link ClassicAnswer.Joined} when the round of joining ends.
   *
   * @param asksForId whether a new dynamic member can be sent back with an id to join under
   * @param canSkipAssignment whether it understands being a leader that need not assign
   */
  record Join(ClassicMember member, boolean asksForId, boolean canSkipAssignment)
      implements ClassicCall {}

  /**
   * Is answered with {@link ClassicAnswer.Synced} once the leader's has come.
   *
   * @param assignments by member id, from the leader
   */
  record Sync(
      Identity identity,
      int generation,
      Optional<String> protocolType,
      Optional<String> protocol,
      Map<String, ByteString> assignments)
      implements ClassicCall {}

  record Heartbeat(Identity identity, int generation) implements ClassicCall {}

  /**
   * Is answered with {@link ClassicAnswer.Left}. An instance id alone is enough to name a member.
   */
  record Leave(List<Identity> members) implements ClassicCall {}

  /** Is answered with {@link ClassicAnswer.Described}. */
  record Describe() implements ClassicCall {}
}
