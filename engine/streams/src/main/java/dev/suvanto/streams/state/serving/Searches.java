package dev.suvanto.streams.state.serving;

import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.streams.state.rows.StorePart;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;

/** Admits the queries of one engine's callers, and ends those that take too long. Thread-safe. */
public final class Searches {
  private final EngineContext context;
  private final Owners owners;
  private final Duration timeout;
  private final int maxQueries;
  private final Semaphore admitted;

  private Searches(EngineContext context) {
    this.context = context;
    owners = Owners.of(context);
    timeout = context.config().getDuration("suvanto.state.query-timeout");
    maxQueries = context.config().getInt("suvanto.state.max-queries");
    admitted = new Semaphore(maxQueries);
  }

  public static Searches of(EngineContext context) {
    return context.part(Searches.class, Searches::new);
  }

  /**
   * One page. It completes on any thread.
   *
   * @param created completes once the store's changelog must exist, if it is ever to
   */
  public CompletionStage<Answer> page(
      CompletionStage<?> created,
      String pipeline,
      String store,
      Selection selection,
      Optional<Place> after,
      int limit) {
    if (!admitted.tryAcquire()) {
      return CompletableFuture.failedFuture(
          new Fault(
              Fault.Kind.UNAVAILABLE,
              "A query of store '%s' was refused: %d are under way on this node. Wait for some, or raise suvanto.state.max-queries."
                  .formatted(store, maxQueries)));
    }
    var page = new CompletableFuture<Answer>();
    var deadline =
        context
            .stage()
            .clock()
            .schedule(timeout, () -> page.completeExceptionally(timedOut(pipeline, store)));
    created
        .thenCompose(done -> partitionsOf(pipeline, store))
        .thenAccept(
            count ->
                new Search(owners, pipeline, store, selection, limit, page).start(count, after))
        .whenComplete(
            (started, failure) -> {
              if (failure != null) {
                page.completeExceptionally(failure);
              }
            });
    return page.whenComplete(
        (answer, failure) -> {
          deadline.cancel();
          admitted.release();
        });
  }

  private CompletionStage<Integer> partitionsOf(String pipeline, String store) {
    var known = changelogOf(pipeline, store);
    CompletionStage<Optional<TopicInfo>> found =
        known.isPresent()
            ? CompletableFuture.completedFuture(known)
            : context.node().upToDate().thenApply(done -> changelogOf(pipeline, store));
    return found.thenApply(
        topic -> topic.orElseThrow(() -> missing(pipeline, store)).partitions().size());
  }

  private Optional<TopicInfo> changelogOf(String pipeline, String store) {
    return context.node().catalog().state().topic(StorePart.changelogOf(pipeline, store));
  }

  private static Fault missing(String pipeline, String store) {
    return new Fault(
        Fault.Kind.NOT_FOUND,
        "No pipeline named '%s' has run with a store named '%s'. Its describe() lists its stores."
            .formatted(pipeline, store));
  }

  private Fault timedOut(String pipeline, String store) {
    return new Fault(
        Fault.Kind.UNAVAILABLE,
        "Store '%s' in pipeline '%s' did not answer within %s: a partition of it is being restored, or no node that can be reached runs it. See the job's status, and try again."
            .formatted(store, pipeline, timeout));
  }
}
