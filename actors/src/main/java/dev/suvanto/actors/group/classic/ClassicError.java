package dev.suvanto.actors.group.classic;

/** A coordinator's verdicts, under the names that Kafka's protocol gives them. */
public enum ClassicError {
  NONE,
  UNKNOWN_MEMBER_ID,

  FENCED_INSTANCE_ID,
  ILLEGAL_GENERATION,
  REBALANCE_IN_PROGRESS,
  INCONSISTENT_GROUP_PROTOCOL,
  INVALID_SESSION_TIMEOUT,
  INVALID_REQUEST,
  MESSAGE_TOO_LARGE,
  GROUP_MAX_SIZE_REACHED,
  GROUP_ID_NOT_FOUND,
  NON_EMPTY_GROUP
}
