package dev.suvanto.actors.catalog.raft;

import static dev.suvanto.actors.catalog.raft.LogFormat.MODELS;

import dev.suvanto.actors.network.Decoder;
import dev.suvanto.actors.network.Encoder;
import io.microraft.model.message.AppendEntriesFailureResponse;
import io.microraft.model.message.AppendEntriesRequest;
import io.microraft.model.message.AppendEntriesSuccessResponse;
import io.microraft.model.message.InstallSnapshotRequest;
import io.microraft.model.message.InstallSnapshotResponse;
import io.microraft.model.message.PreVoteRequest;
import io.microraft.model.message.PreVoteResponse;
import io.microraft.model.message.RaftMessage;
import io.microraft.model.message.TriggerLeaderElectionRequest;
import io.microraft.model.message.VoteRequest;
import io.microraft.model.message.VoteResponse;
import java.util.Optional;

/**
 * One of Raft's messages. It names the seat that it is for, so that a wiped node at the same
 * address never answers in its predecessor's name, and the founder, from whom a new member's list
 * starts.
 */
public record Envelope(Seat to, Seat founder, RaftMessage message) {
  static final String GROUP = "catalog";

  public Seat from() {
    return (Seat) message.getSender();
  }

  /** Only a leader's word can give a node a seat. */
  public boolean isFromLeader() {
    return message instanceof AppendEntriesRequest || message instanceof InstallSnapshotRequest;
  }

  public void write(Encoder out) {
    Seat.write(out, to);
    Seat.write(out, founder);
    Seat.write(out, message.getSender());
    out.int32(message.getTerm());
    if (message instanceof AppendEntriesRequest append) {
      out.int8(1).int32(append.getPreviousLogTerm()).int64(append.getPreviousLogIndex());
      out.int64(append.getCommitIndex()).list(append.getLogEntries(), LogFormat::writeEntry);
      out.int64(append.getQuerySequenceNumber()).int64(append.getFlowControlSequenceNumber());
    } else if (message instanceof AppendEntriesSuccessResponse success) {
      out.int8(2).int64(success.getLastLogIndex());
      out.int64(success.getQuerySequenceNumber()).int64(success.getFlowControlSequenceNumber());
    } else if (message instanceof AppendEntriesFailureResponse failure) {
      out.int8(3).int64(failure.getExpectedNextIndex());
      out.int64(failure.getQuerySequenceNumber()).int64(failure.getFlowControlSequenceNumber());
    } else if (message instanceof InstallSnapshotRequest install) {
      out.int8(4).flag(install.isSenderLeader());
      out.int32(install.getSnapshotTerm()).int64(install.getSnapshotIndex());
      out.optional(Optional.ofNullable(install.getSnapshotChunk()), LogFormat::writeSnapshot);
      out.list(install.getSnapshottedMembers(), Seat::write);
      LogFormat.writeMembers(out, install.getGroupMembersView());
      out.int64(install.getQuerySequenceNumber()).int64(install.getFlowControlSequenceNumber());
    } else if (message instanceof InstallSnapshotResponse wanted) {
      out.int8(5).int64(wanted.getSnapshotIndex());
      out.int64(wanted.getQuerySequenceNumber()).int64(wanted.getFlowControlSequenceNumber());
    } else if (message instanceof PreVoteRequest ask) {
      out.int8(6).int32(ask.getLastLogTerm()).int64(ask.getLastLogIndex());
    } else if (message instanceof PreVoteResponse answer) {
      out.int8(7).flag(answer.isGranted());
    } else if (message instanceof VoteRequest ask) {
      out.int8(8).int32(ask.getLastLogTerm()).int64(ask.getLastLogIndex()).flag(ask.isSticky());
    } else if (message instanceof VoteResponse answer) {
      out.int8(9).flag(answer.isGranted());
    } else {
      var trigger = (TriggerLeaderElectionRequest) message;
      out.int8(10).int32(trigger.getLastLogTerm()).int64(trigger.getLastLogIndex());
    }
  }

  public static Envelope read(Decoder in) {
    return new Envelope(Seat.read(in), Seat.read(in), readMessage(in, Seat.read(in), in.int32()));
  }

  private static RaftMessage readMessage(Decoder in, Seat sender, int term) {
    int tag = in.int8();
    return switch (tag) {
      case 1 ->
          MODELS
              .createAppendEntriesRequestBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(term)
              .setPreviousLogTerm(in.int32())
              .setPreviousLogIndex(in.int64())
              .setCommitIndex(in.int64())
              .setLogEntries(in.list(LogFormat::readEntry))
              .setQuerySequenceNumber(in.int64())
              .setFlowControlSequenceNumber(in.int64())
              .build();
      case 2 ->
          MODELS
              .createAppendEntriesSuccessResponseBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(term)
              .setLastLogIndex(in.int64())
              .setQuerySequenceNumber(in.int64())
              .setFlowControlSequenceNumber(in.int64())
              .build();
      case 3 ->
          MODELS
              .createAppendEntriesFailureResponseBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(term)
              .setExpectedNextIndex(in.int64())
              .setQuerySequenceNumber(in.int64())
              .setFlowControlSequenceNumber(in.int64())
              .build();
      case 4 ->
          MODELS
              .createInstallSnapshotRequestBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(term)
              .setSenderLeader(in.flag())
              .setSnapshotTerm(in.int32())
              .setSnapshotIndex(in.int64())
              .setTotalSnapshotChunkCount(1)
              .setSnapshotChunk(in.optional(LogFormat::readSnapshot).orElse(null))
              .setSnapshottedMembers(LogFormat.readSeats(in))
              .setGroupMembersView(LogFormat.readMembers(in))
              .setQuerySequenceNumber(in.int64())
              .setFlowControlSequenceNumber(in.int64())
              .build();
      case 5 ->
          MODELS
              .createInstallSnapshotResponseBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(term)
              .setSnapshotIndex(in.int64())
              .setRequestedSnapshotChunkIndex(0)
              .setQuerySequenceNumber(in.int64())
              .setFlowControlSequenceNumber(in.int64())
              .build();
      case 6 ->
          MODELS
              .createPreVoteRequestBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(term)
              .setLastLogTerm(in.int32())
              .setLastLogIndex(in.int64())
              .build();
      case 7 ->
          MODELS
              .createPreVoteResponseBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(term)
              .setGranted(in.flag())
              .build();
      case 8 ->
          MODELS
              .createVoteRequestBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(term)
              .setLastLogTerm(in.int32())
              .setLastLogIndex(in.int64())
              .setSticky(in.flag())
              .build();
      case 9 ->
          MODELS
              .createVoteResponseBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(term)
              .setGranted(in.flag())
              .build();
      case 10 ->
          MODELS
              .createTriggerLeaderElectionRequestBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(term)
              .setLastLogTerm(in.int32())
              .setLastLogIndex(in.int64())
              .build();
      default -> throw new IllegalArgumentException("No message of Raft has tag " + tag);
    };
  }
}
