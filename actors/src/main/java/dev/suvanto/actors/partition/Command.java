package dev.suvanto.actors.partition;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.replication.Link;
import dev.suvanto.actors.replication.Message;
import dev.suvanto.actors.replication.Turn;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.log.Flush;
import dev.suvanto.persistence.log.Log;
import java.io.IOException;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;

/** What a partition actor is told. */
sealed interface Command {
  /** A command whose sender waits for one answer. */
  sealed interface Request extends Command {
    void refuse(Fault fault);

    /** Whether its sender is prepared to sit out a trouble that can pass. */
    default boolean isPatient() {
      return false;
    }

    /** Whether the answer tells what the log holds. */
    default boolean reads() {
      return true;
    }
  }

  record Append(Batch batch, OptionalInt leaderEpoch, AppendListener listener) implements Request {
    @Override
    public void refuse(Fault fault) {
      listener.failed(fault);
    }
  }

  /** Not a record: two equal fetches are still two. */
  final class Fetch implements Request {
    final FetchRequest request;
    final Address<FetchResult> replyTo;

    Fetch(FetchRequest request, Address<FetchResult> replyTo) {
      this.request = request;
      this.replyTo = replyTo;
    }

    @Override
    public void refuse(Fault fault) {
      replyTo.tell(new FetchResult.Failed(fault));
    }

    @Override
    public boolean isPatient() {
      return request.waits();
    }
  }

  /** A follower's wish for a stream. */
  record Follow(Link link, Message.Follow follow) implements Request {
    @Override
    public void refuse(Fault fault) {
      link.send(new Message.End(follow.stream()));
    }
  }

  /** Any of the rarer requests to a leader: a step to take, which answers through a stage. */
  record Ask<T>(Step<Leader, T> step, boolean reads, CompletableFuture<T> replyTo)
      implements Request {
    void takeOn(Leader leader) throws IOException {
      step.take(leader, replyTo);
    }

    @Override
    public void refuse(Fault fault) {
      replyTo.completeExceptionally(fault);
    }
  }

  /** A request of the compactor or the mover, which a replica serves in any role. */
  record Tend<T>(Step<Roles, T> step, CompletableFuture<T> replyTo) implements Request {
    void takeOn(Roles roles) throws IOException {
      step.take(roles, replyTo);
    }

    @Override
    public void refuse(Fault fault) {
      replyTo.completeExceptionally(fault);
    }
  }

  @FunctionalInterface
  interface Step<S, T> {
    void take(S subject, CompletableFuture<T> replyTo) throws IOException;
  }

  record CancelFetch(Fetch fetch) implements Command {}

  record Assign(Assignment assignment) implements Command {}

  /** The leader has something for this replica. */
  record Invited() implements Command {}

  record Take(Turn turn) implements Command {}

  record Unreadable(Replica replica, Fault fault, Address<Fault> reader) implements Command {}

  record Quiesce(CompletableFuture<Void> replyTo) implements Command {}

  /**
   * Ends the partition. If the engine is closing, the log is made durable; otherwise it is deleted.
   *
   * @param why what requests are told from now on
   */
  record Close(Fault why, CompletableFuture<Void> replyTo) implements Command {
    static Fault engineClosed() {
      return new Fault(Fault.Kind.CLOSED, "The engine is closed.");
    }

    boolean deletes() {
      return why.kind() != Fault.Kind.CLOSED;
    }
  }

  record Opened(Log log) implements Command {}

  record OpenFailed(Fault fault) implements Command {}

  record Flushed(Flush flush) implements Command {}

  record FlushFailed(Exception cause) implements Command {}

  record FlushDue() implements Command {}

  record UpkeepDue() implements Command {}
}
