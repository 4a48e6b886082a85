package dev.suvanto.actors.partition;

import dev.suvanto.actors.catalog.TopicSettings;
import dev.suvanto.actors.fault.Fault;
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
  }

  /**
   * Any of the rarer requests: a step to take on the open log, which answers through a stage.
   *
   * @param byCompactor such a request cannot wait for a recovery, which waits for the compactor
   */
  record Ask<T>(Step<T> step, boolean byCompactor, CompletableFuture<T> replyTo)
      implements Request {
    @FunctionalInterface
    interface Step<T> {
      void take(Leader leader, CompletableFuture<T> replyTo) throws IOException;
    }

    void takeOn(Leader leader) throws IOException {
      step.take(leader, replyTo);
    }

    @Override
    public void refuse(Fault fault) {
      replyTo.completeExceptionally(fault);
    }
  }

  record CancelFetch(Fetch fetch) implements Command {}

  record Configure(TopicSettings settings) implements Command {}

  /** Ends the partition. A deleted one gives up its log; any other first makes it durable. */
  record Close(boolean deleted, CompletableFuture<Void> replyTo) implements Command {}

  record Opened(Log log, int leaderEpoch) implements Command {}

  record OpenFailed(Fault fault) implements Command {}

  record ReopenDue() implements Command {}

  record Flushed(Flush flush) implements Command {}

  record FlushFailed(Exception cause) implements Command {}

  record FlushDue() implements Command {}

  record UpkeepDue() implements Command {}
}
