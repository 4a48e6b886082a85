package dev.suvanto.actors.catalog.raft;

import io.microraft.report.RaftGroupMembers;
import java.util.List;

/**
 * The seats of the Raft group.
 *
 * @param logIndex of the entry that made this list
 */
public record Members(long logIndex, List<Seat> voters, List<Seat> learners) {
  static Members of(RaftGroupMembers members) {
    var voters = members.getVotingMembers().stream().map(Seat.class::cast).toList();
    var all = members.getMembers().stream().map(Seat.class::cast);
    return new Members(
        members.getLogIndex(), voters, all.filter(seat -> !voters.contains(seat)).toList());
  }

  /** For a committed list: whether the seat has been removed, or will never be added. */
  public boolean isPast(Seat seat) {
    return seat.number() <= logIndex && !voters.contains(seat) && !learners.contains(seat);
  }
}
