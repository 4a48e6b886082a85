package dev.suvanto.actors.routing;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.Service;
import dev.suvanto.actors.network.Wire;
import dev.suvanto.actors.stage.Cancellable;
import java.util.Optional;

/** One kind of request to partitions' leaders: how it travels, and who answers it. */
public record Protocol<Q, A>(
    Service service, Wire<Q> questions, Wire<A> answers, Server<Q, A> server) {
  /** The answering side. Thread-safe, and it never blocks. */
  public interface Server<Q, A> {
    /** Fails the request with {@code NOT_LEADER} if it is another node's to answer. */
    Cancellable serve(PartitionId partition, Q question, Reply<A> reply);

    /** Why another node may not ask this, if it may not. */
    default Optional<Fault> check(PartitionId partition, Q question) {
      return Optional.empty();
    }

    /** The memory that the question takes until its first answer, if that is worth counting. */
    default int bytesOf(Q question) {
      return 0;
    }

    /** What to ask when the leader that was asked first has gone. */
    default Q again(Q question) {
      return question;
    }
  }
}
