package dev.suvanto.actors.backup;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.Cuts;
import dev.suvanto.actors.partition.LocalPartitions;
import dev.suvanto.actors.routing.Protocol;
import dev.suvanto.actors.routing.Reply;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.persistence.log.Trail;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Answers a backup's requests from the partitions that this node leads. */
record CutServer(LocalPartitions partitions) implements Protocol.Server<Request, Response> {
  @Override
  public Cancellable serve(PartitionId partition, Request request, Reply<Response> reply) {
    answer(partition, request)
        .whenComplete(
            (response, failure) -> {
              if (failure == null) {
                reply.last(response);
              } else {
                reply.failed(Fault.of(failure));
              }
            });
    return Cancellable.NOTHING;
  }

  private CompletionStage<Response> answer(PartitionId partition, Request request) {
    if (request instanceof Request.Read read) {
      return partitions
          .withCuts(
              partition,
              (Cuts cuts, CompletableFuture<Trail.Stretch> replyTo) ->
                  cuts.read(
                      read.cut(), read.fromOffset(), read.toOffset(), read.maxBytes(), replyTo))
          .thenApply(Response.Batches::new);
    }
    return partitions.withCuts(partition, (cuts, replyTo) -> replyTo.complete(take(request, cuts)));
  }

  private static Response take(Request request, Cuts cuts) throws IOException {
    if (request instanceof Request.Make make) {
      return new Response.Made(cuts.leaderEpoch(), cuts.make(make.cut(), make.pauseMs()));
    }
    if (request instanceof Request.Resume) {
      cuts.resume(request.cut());
    } else if (request instanceof Request.Renew) {
      cuts.renew(request.cut());
    } else {
      cuts.drop(request.cut());
    }
    return Response.DONE;
  }
}
