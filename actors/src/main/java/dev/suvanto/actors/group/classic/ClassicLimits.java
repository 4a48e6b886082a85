package dev.suvanto.actors.group.classic;

import com.typesafe.config.Config;
import java.time.Duration;

/** The {@code suvanto.group.kafka} settings, which {@code group.conf} explains. */
public record ClassicLimits(
    Duration minSessionTimeout,
    Duration maxSessionTimeout,
    int maxMembers,
    long maxMemberBytes,
    long maxGroupBytes,
    int maxCommitMetadata) {
  static final int MAX_NAME_LENGTH = 249;
  static final int MAX_OFFERS = 64;

  public static ClassicLimits of(Config own) {
    return new ClassicLimits(
        own.getDuration("min-session-timeout"),
        own.getDuration("max-session-timeout"),
        own.getInt("max-members"),
        own.getBytes("max-member-metadata"),
        own.getBytes("max-group-metadata"),
        own.getInt("max-commit-metadata"));
  }

  /** What is wrong with a member whatever group it joins. */
  ClassicError check(ClassicMember member) {
    if (member.sessionTimeoutMs() < minSessionTimeout.toMillis()
        || member.sessionTimeoutMs() > maxSessionTimeout.toMillis()) {
      return ClassicError.INVALID_SESSION_TIMEOUT;
    }
    if (member.protocolType().isEmpty() || member.offers().isEmpty()) {
      return ClassicError.INCONSISTENT_GROUP_PROTOCOL;
    }
    if (member.offers().size() > MAX_OFFERS
        || member.identity().instanceId().orElse("").length() > MAX_NAME_LENGTH) {
      return ClassicError.INVALID_REQUEST;
    }
    return member.sizeBytes() > maxMemberBytes ? ClassicError.MESSAGE_TOO_LARGE : ClassicError.NONE;
  }
}
