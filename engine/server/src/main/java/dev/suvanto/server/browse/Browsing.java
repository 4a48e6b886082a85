package dev.suvanto.server.browse;

import static java.util.concurrent.CompletableFuture.completedStage;

import dev.suvanto.RefusedException;
import dev.suvanto.Start;
import dev.suvanto.Suvanto;
import dev.suvanto.server.api.PipelineCalls.StoreQuery;
import dev.suvanto.server.api.PipelineCalls.StoreRows;
import dev.suvanto.server.api.RecordCalls.Page;
import dev.suvanto.server.api.RecordCalls.PageQuery;
import dev.suvanto.server.api.RecordCalls.TailQuery;
import dev.suvanto.server.api.TableCalls.RangeQuery;
import dev.suvanto.server.api.TableCalls.Row;
import dev.suvanto.server.api.TableCalls.RowQuery;
import dev.suvanto.server.api.TableCalls.Rows;
import dev.suvanto.server.api.TableQuery;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.japi.pf.PFBuilder;
import org.apache.pekko.stream.KillSwitches;
import org.apache.pekko.stream.SharedKillSwitch;
import org.apache.pekko.stream.javadsl.Source;

/** Lets a limited number of reads run, each for a limited time. Thread-safe, and never blocks. */
public final class Browsing {
  /** The text of a stream of server-sent events. It holds nothing until it is run. */
  public record Events(Source<String, ?> text) {}

  private static final Duration TABLE_REVIEW = Duration.ofSeconds(1);

  private final ActorSystem system;
  private final Executor workers;
  private final BrowseSettings settings;
  private final Semaphore reads;
  private final Semaphore tails;
  private final LoadedTables tables;
  private volatile SharedKillSwitch closing = newSwitch();

  /** {@code workers} sort tables' keys, which can take a while. */
  public Browsing(ActorSystem system, Executor workers, BrowseSettings settings) {
    this.system = system;
    this.workers = workers;
    this.settings = settings;
    reads = new Semaphore(settings.maxReads());
    tails = new Semaphore(settings.maxTails());
    tables = new LoadedTables(settings.tableBytes(), settings.tableLease());

    system
        .scheduler()
        .scheduleWithFixedDelay(TABLE_REVIEW, TABLE_REVIEW, tables::review, system.dispatcher());
  }

  public CompletionStage<Page> records(Suvanto engine, String topic, PageQuery query) {
    return limited(errand -> RecordScan.page(engine, topic, query, settings.scanBytes(), errand));
  }

  public CompletionStage<Row> row(Suvanto engine, String topic, RowQuery query) {
    var view = new View(engine, query);
    return limited(
        errand ->
            tables
                .open(engine, topic, errand)
                .thenCompose(table -> TableReads.row(table, topic, query, view)));
  }

  public CompletionStage<Rows> rows(Suvanto engine, String topic, RangeQuery query) {
    var view = new View(engine, query);
    var range = TableReads.rangeOf(query, view);
    int limit = View.limitOf(query.limit());
    return limited(
        errand ->
            tables
                .open(engine, topic, errand)
                .thenApplyAsync(table -> TableReads.rows(table, range, limit, view), workers));
  }

  /** Sets heap aside for a table that a cursor reads, until that is {@code over}. */
  public CompletionStage<?> reserve(
      Suvanto engine, String topic, TableQuery query, CompletionStage<?> over) {
    boolean copies = query.asOf() != null && query.key() == null;
    return limited(errand -> tables.hold(engine, topic, copies, errand, over));
  }

  public CompletionStage<StoreRows> store(Suvanto engine, String pipeline, StoreQuery query) {
    return limited(errand -> StoreReads.page(engine, pipeline, query));
  }

  /** {@code checkRights} is run before each event, and ends the tail if it throws. */
  public CompletionStage<Events> tail(
      Suvanto engine, String topic, TailQuery query, Runnable checkRights) {
    if (tails.availablePermits() == 0) {
      throw full(settings.maxTails(), "tails");
    }
    var view = new View(engine, query);
    var ending = closing;
    return limited(
            errand ->
                Extent.of(engine, topic, query)
                    .thenCompose(
                        extent ->
                            extent
                                .start(Start.newest(), errand)
                                .thenApply(start -> new Tail(extent, start, query, view))))
        .thenApply(tail -> new Events(counted(tail.events(checkRights, ending))));
  }

  /** Ends the tails that are open, and frees the tables. Later requests are served. */
  public synchronized void release() {
    closing.shutdown();
    closing = newSwitch();
    tables.clear();
  }

  /** An answer whose client has gone is never run, so a tail takes its place only when it is. */
  private Source<String, ?> counted(Source<String, ?> events) {
    return Source.fromMaterializer(
            (materializer, attributes) ->
                tails.tryAcquire()
                    ? events.watchTermination(
                        (unused, done) ->
                            done.whenCompleteAsync(
                                (end, failure) -> tails.release(), Runnable::run))
                    : Source.<String>failed(full(settings.maxTails(), "tails"))
                        .watchTermination((unused, done) -> done))
        .recover(new PFBuilder<Throwable, String>().matchAny(Tail::problem).build());
  }

  private <A> CompletionStage<A> limited(Function<Errand, CompletionStage<A>> read) {
    if (!reads.tryAcquire()) {
      throw full(settings.maxReads(), "reads");
    }
    var answer = new CompletableFuture<A>();
    var timer =
        system
            .scheduler()
            .scheduleOnce(
                settings.readTimeout(),
                () -> answer.completeExceptionally(timedOut()),
                system.dispatcher());
    completedStage(Errand.until(answer, system))
        .thenCompose(read)
        .thenAccept(answer::complete)
        .exceptionally(
            failure -> {
              answer.completeExceptionally(failure);
              return null;
            });
    return answer.whenComplete(
        (done, failure) -> {
          timer.cancel();
          reads.release();
        });
  }

  private RefusedException timedOut() {
    return new RefusedException(
        RefusedException.Reason.UNAVAILABLE,
        "The read had no answer within suvanto.http.read-timeout. A partition may lack a leader, or a table may still be loading. Try again.");
  }

  private static RefusedException full(int limit, String what) {
    return new RefusedException(
        RefusedException.Reason.UNAVAILABLE,
        "The server has %d %s under way, which is its limit. Try later, or raise suvanto.http.max-%s."
            .formatted(limit, what, what));
  }

  private static SharedKillSwitch newSwitch() {
    return KillSwitches.shared("tails");
  }
}
