package dev.suvanto.actors.group;

import dev.suvanto.actors.fault.Fault;

/** What a member hears from its coordinator's desk. */
sealed interface Word {
  MemberId member();

  /** An assignment, the answer to a commit, or the end of the member's stay. */
  record Decided(MemberId member, Notice notice) implements Word {}

  /** The command was not stored, or is not known to have been. */
  record Refused(MemberId member, GroupCommand.ByMember command, Fault fault) implements Word {}

  /** Answers a heartbeat. */
  record Alive(MemberId member) implements Word {}
}
