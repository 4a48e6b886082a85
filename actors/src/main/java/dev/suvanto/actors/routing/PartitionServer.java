package dev.suvanto.actors.routing;

import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.Channel;
import dev.suvanto.actors.partition.AppendListener;
import dev.suvanto.actors.partition.FetchRequest;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.LocalPartitions;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.persistence.batch.Batch;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Answers requests from this node's own partitions. */
final class PartitionServer implements Protocol.Server<Request, Response> {
  /** An answer may pass its credit by one batch, and must still fit in a message. */
  static final int MAX_CREDIT_BYTES = Channel.MAX_MESSAGE_BYTES / 2;

  private final LocalPartitions partitions;
  private final Catalog catalog;

  PartitionServer(LocalPartitions partitions, Catalog catalog) {
    this.partitions = partitions;
    this.catalog = catalog;
  }

  @Override
  public Cancellable serve(PartitionId partition, Request request, Reply<Response> reply) {
    if (request instanceof Request.Append append) {
      partitions.append(partition, append.batch(), append.leaderEpoch(), listener(reply));
    } else if (request instanceof Request.Fetch fetch) {
      return fetch.repeated() && fetch.request().waits()
          ? probe(partition, fetch.request(), reply)
          : partitions.fetch(partition, fetch.request(), result -> answer(result, reply));
    } else {
      answer(partition, request)
          .whenComplete(
              (response, failure) -> {
                if (failure == null) {
                  reply.last(response);
                } else {
                  reply.failed(Fault.of(failure));
                }
              });
    }
    return Cancellable.NOTHING;
  }

  @Override
  public Optional<Fault> check(PartitionId partition, Request request) {
    return objection(partition, request)
        .map(
            why ->
                new Fault(
                    Fault.Kind.INVALID,
                    "Partition %s refused another node's request: %s. Nothing was changed."
                        .formatted(partition, why)));
  }

  @Override
  public int bytesOf(Request request) {
    return request instanceof Request.Append append ? append.batch().sizeBytes() : 0;
  }

  /** Replicas trim their logs independently, so a reader must hear how the new leader's stands. */
  @Override
  public Request again(Request request) {
    return request instanceof Request.Fetch fetch
        ? new Request.Fetch(fetch.request(), true)
        : request;
  }

  /** A passing trouble fails only a fetch that does not wait, so after a failure it waits. */
  private Cancellable probe(PartitionId partition, FetchRequest waiting, Reply<Response> reply) {
    var cancelled = new CompletableFuture<Void>();
    partitions.fetch(
        partition,
        new FetchRequest(
            waiting.from(), waiting.creditBytes(), waiting.isolation(), false, waiting.raw()),
        first -> {
          if (first instanceof FetchResult.Failed) {
            var second = partitions.fetch(partition, waiting, result -> answer(result, reply));
            var unused = cancelled.thenRun(second::cancel);
          } else {
            answer(first, reply);
          }
        });
    return () -> cancelled.complete(null);
  }

  /** The engine's other topics are compacted tables, which transactions write from any node. */
  private static boolean hasCoordinator(TopicInfo topic) {
    return topic.internal() && (topic.partition(0).isJournal() || !topic.settings().compact());
  }

  private Optional<String> objection(PartitionId partition, Request request) {
    var topic = catalog.state().topic(partition.topicId());
    if (topic.filter(known -> !known.name().equals(partition.topic())).isPresent()) {
      return Optional.of("its topic has another name");
    }
    if ((request instanceof Request.Append
            || request instanceof Request.Mark
            || request instanceof Request.DeleteBefore)
        && topic.filter(PartitionServer::hasCoordinator).isPresent()) {
      return Optional.of("only its own coordinator writes to it");
    }
    if (request instanceof Request.Append append && !isPlain(append.batch())) {
      return Optional.of("its batch is not a run of records with no gap");
    }
    if (request instanceof Request.Fetch fetch
        && fetch.request().creditBytes() > MAX_CREDIT_BYTES) {
      return Optional.of("it asks for more than " + MAX_CREDIT_BYTES + " bytes");
    }
    return Optional.empty();
  }

  private static boolean isPlain(Batch batch) {
    return !batch.isControl()
        && batch.recordCount() > 0
        && batch.recordCount() == batch.nextOffset() - batch.baseOffset();
  }

  private CompletionStage<Response> answer(PartitionId partition, Request request) {
    if (request instanceof Request.Mark mark) {
      return partitions
          .mark(partition, mark.marker(), mark.forced())
          .thenApply(done -> Response.DONE);
    }
    if (request instanceof Request.Force force) {
      return partitions.force(partition, force.written()).thenApply(done -> Response.DONE);
    }
    if (request instanceof Request.Describe) {
      return partitions.describe(partition).thenApply(Response.Status::new);
    }
    if (request instanceof Request.FindTime find) {
      return partitions.positionAt(partition, find.timestampMs()).thenApply(Response.At::new);
    }
    if (request instanceof Request.DeleteBefore delete) {
      return partitions.deleteBefore(partition, delete.offset()).thenApply(Response.Status::new);
    }
    return request instanceof Request.Compact
        ? partitions.compactor().compactNow(partition).thenApply(compacted -> Response.DONE)
        : partitions.deletionsDone().thenApply(deleted -> Response.DONE);
  }

  private static void answer(FetchResult result, Reply<Response> reply) {
    if (result instanceof FetchResult.Failed failed) {
      reply.failed(failed.fault());
    } else {
      reply.last(new Response.Read(result));
    }
  }

  private static AppendListener listener(Reply<Response> reply) {
    return new AppendListener() {
      @Override
      public void taken() {
        reply.interim(Response.DONE);
      }

      @Override
      public void stored(long baseOffset, int leaderEpoch) {
        reply.last(new Response.At(new LogPosition(baseOffset, leaderEpoch)));
      }

      @Override
      public void failed(Fault fault) {
        reply.failed(fault);
      }
    };
  }
}
