package dev.suvanto.actors.routing;

import com.typesafe.config.Config;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.NodeInfo;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.network.Service;
import dev.suvanto.actors.network.Wire;
import dev.suvanto.actors.partition.AppendListener;
import dev.suvanto.actors.partition.FetchRequest;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.LocalPartitions;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.persistence.batch.Marker;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

/**
 * The way to every partition from any member. Thread-safe.
 *
 * <p>A failover is hidden from all but appends, which fail with {@code NOT_LEADER} or {@code
 * OUTCOME_UNKNOWN} for their writer to repeat. A fetch waits for a leader without limit, and may
 * then be answered with no batches. Anything else fails with {@code NOT_LEADER} once it has waited
 * for {@code suvanto.routing.leader-wait}.
 *
 * <p>A description, a search by time and a fetch from {@link LogPosition#OLDEST} first pass the
 * {@link Barrier}, so they cover all that was acknowledged, on any node, before the call.
 */
public final class Router implements Partitions {
  private static final Duration BARRIER_PAUSE = Duration.ofMillis(100);

  private final Exchange<Request, Response> exchange;
  private final Catalog catalog;
  private final Barrier barrier;
  private final Clock clock;

  public Router(
      Stage stage,
      Catalog catalog,
      Barrier barrier,
      LocalPartitions local,
      Optional<Network> network,
      Config config) {
    this.catalog = catalog;
    this.barrier = barrier;
    clock = stage.clock();
    var protocol =
        new Protocol<>(
            Service.PARTITIONS,
            Wire.of(Request::write, Request::read),
            Wire.of(Response::write, Response::read),
            new PartitionServer(local, catalog));
    exchange = Exchange.start(stage, catalog, network, protocol, RoutingSettings.of(config));
  }

  @Override
  public void append(
      PartitionId partition, Batch batch, OptionalInt leaderEpoch, AppendListener listener) {
    exchange.ask(
        partition,
        new Request.Append(batch, leaderEpoch),
        Retry.NEVER,
        new Reply<>() {
          @Override
          public void interim(Response taken) {
            listener.taken();
          }

          @Override
          public void last(Response stored) {
            var position = ((Response.At) stored).position();
            listener.stored(position.offset(), position.leaderEpoch());
          }

          @Override
          public void failed(Fault fault) {
            listener.failed(fault);
          }
        });
  }

  @Override
  public CompletionStage<Void> mark(PartitionId partition, Marker marker, boolean forced) {
    return ask(partition, new Request.Mark(marker, forced)).thenAccept(done -> {});
  }

  @Override
  public CompletionStage<Void> force(PartitionId partition, Optional<LogPosition> written) {
    return ask(partition, new Request.Force(written)).thenAccept(done -> {});
  }

  @Override
  public Cancellable fetch(
      PartitionId partition, FetchRequest request, Address<FetchResult> replyTo) {
    if (!barrier.isClustered() || !request.from().equals(LogPosition.OLDEST)) {
      return fetchNow(partition, request, replyTo);
    }
    var cancelled = new CompletableFuture<Void>();
    fetchPastBarrier(partition, request, replyTo, cancelled);
    return () -> cancelled.complete(null);
  }

  @Override
  public CompletionStage<PartitionStatus> describe(PartitionId partition) {
    return barrier.pass().thenCompose(passed -> glance(partition));
  }

  @Override
  public CompletionStage<PartitionStatus> glance(PartitionId partition) {
    return ask(partition, new Request.Describe()).thenApply(Router::statusIn);
  }

  @Override
  public CompletionStage<LogPosition> positionAt(PartitionId partition, long timestampMs) {
    return barrier
        .pass()
        .thenCompose(passed -> ask(partition, new Request.FindTime(timestampMs)))
        .thenApply(found -> ((Response.At) found).position());
  }

  @Override
  public CompletionStage<PartitionStatus> deleteBefore(PartitionId partition, long offset) {
    return ask(partition, new Request.DeleteBefore(offset)).thenApply(Router::statusIn);
  }

  /**
   * Compacts the leader, and then every other replica that can be reached. One that cannot compacts
   * by its own schedule when it is back.
   */
  public CompletionStage<Void> compact(PartitionId partition) {
    return ask(partition, new Request.Compact())
        .thenCompose(
            done ->
                askAll(
                    catalog.state().partition(partition).stream()
                        .flatMap(
                            info -> info.replicas().stream().filter(id -> id != info.leader())),
                    partition,
                    new Request.Compact()));
  }

  /**
   * Completes when the files of the topics deleted so far are gone from every node that can be
   * reached. Any other deletes them when it is back.
   */
  public CompletionStage<Void> deletionsDone() {
    var state = catalog.state();
    // A request names a partition, and for this one any will do. The internal topics always exist.
    var any = state.topics().iterator().next().partition(0);
    return askAll(state.nodes().stream().map(NodeInfo::id), any, new Request.AwaitDeletions());
  }

  /** Fails the requests that wait for other nodes, and refuses all later ones. */
  public void close() {
    exchange.close();
  }

  private void fetchPastBarrier(
      PartitionId partition,
      FetchRequest request,
      Address<FetchResult> replyTo,
      CompletableFuture<Void> cancelled) {
    barrier
        .pass()
        .whenComplete(
            (passed, failure) -> {
              if (cancelled.isDone()) {
                return;
              }
              if (failure == null) {
                var unused = cancelled.thenRun(fetchNow(partition, request, replyTo)::cancel);
              } else if (Fault.of(failure).kind() == Fault.Kind.NOT_LEADER) {
                clock.schedule(
                    BARRIER_PAUSE, () -> fetchPastBarrier(partition, request, replyTo, cancelled));
              } else {
                replyTo.tell(new FetchResult.Failed(Fault.of(failure)));
              }
            });
  }

  private Cancellable fetchNow(
      PartitionId partition, FetchRequest request, Address<FetchResult> replyTo) {
    int creditBytes = Math.min(request.creditBytes(), PartitionServer.MAX_CREDIT_BYTES);
    return exchange.ask(
        partition,
        new Request.Fetch(
            new FetchRequest(
                request.from(), creditBytes, request.isolation(), request.waits(), request.raw()),
            false),
        Retry.FOREVER,
        new Reply<>() {
          @Override
          public void last(Response read) {
            replyTo.tell(((Response.Read) read).result());
          }

          @Override
          public void failed(Fault fault) {
            replyTo.tell(new FetchResult.Failed(fault));
          }
        });
  }

  private CompletionStage<Response> ask(PartitionId partition, Request request) {
    var response = new CompletableFuture<Response>();
    exchange.ask(partition, request, Retry.ALWAYS, Reply.completing(response));
    return response;
  }

  private CompletionStage<Void> askAll(
      Stream<Integer> nodes, PartitionId partition, Request request) {
    return Results.all(
            nodes.map(
                node ->
                    exchange
                        .askNode(node, partition, request)
                        .exceptionally(Router::unlessOutOfReach)))
        .thenAccept(all -> {});
  }

  private static Response unlessOutOfReach(Throwable failure) {
    var fault = Fault.of(failure);
    if (fault.kind() == Fault.Kind.NOT_LEADER || fault.kind() == Fault.Kind.OUTCOME_UNKNOWN) {
      return Response.DONE;
    }
    throw fault;
  }

  private static PartitionStatus statusIn(Response response) {
    return ((Response.Status) response).status();
  }
}
