package dev.suvanto.actors.journal;

import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.actors.stage.Stage;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;

/**
 * One desk for each partition of a journal topic that this node leads. A desk opens with its first
 * message and is closed when its {@link Term} is over. Thread-safe.
 *
 * @param <M> the desks' messages
 */
public final class Offices<M> {
  /**
   * One kind of desk.
   *
   * @param refresh tells a desk that the catalog has changed
   * @param close tells a desk why it must close, and what to complete when it has
   */
  public record Kind<M>(
      String name,
      BiFunction<Term, Ref<M>, Actor<M>> desk,
      M refresh,
      BiFunction<Fault, CompletableFuture<Void>, M> close) {}

  private static final Duration CLOSING = Duration.ofSeconds(1);

  private record Open<M>(Term term, Ref<M> desk) {}

  private final Stage stage;
  private final Catalog catalog;
  private final Kind<M> kind;
  private final Map<PartitionId, Open<M>> desks = new LinkedHashMap<>();
  private boolean closed;

  public Offices(Stage stage, Catalog catalog, Kind<M> kind) {
    this.stage = stage;
    this.catalog = catalog;
    this.kind = kind;
  }

  /** Tells a journal's desk, or says why this node has none. Only once the catalog has started. */
  public synchronized Optional<Fault> offer(PartitionId journal, M message) {
    if (closed) {
      return Optional.of(closedFault());
    }
    var open = desks.get(journal);
    if (open != null && !open.term.lasts()) {
      retire(open);
      open = null;
    }
    if (open == null) {
      int node = catalog.started().toCompletableFuture().join().nodeId();
      var term = new Term(catalog, journal, node);
      if (!term.lasts()) {
        return Optional.of(term.ended());
      }
      var name = kind.name + "-" + journal.index();
      open = new Open<>(term, stage.spawn(name, Lane.ENGINE, self -> kind.desk.apply(term, self)));
      desks.put(journal, open);
    }
    open.desk.tell(message);
    return Optional.empty();
  }

  /** Closes the desks whose terms are over, and has the others catch up with the catalog. */
  public synchronized void follow() {
    for (var open : List.copyOf(desks.values())) {
      if (open.term.lasts()) {
        open.desk.tell(kind.refresh);
      } else {
        retire(open);
      }
    }
  }

  /**
   * Completes when the writes in flight have ended. In a cluster a write may be waiting for
   * replicas that are gone, so it is waited for only briefly. Closing the log ends it.
   */
  public synchronized CompletionStage<Void> close(boolean clustered) {
    closed = true;
    var open = List.copyOf(desks.values());
    desks.clear();
    var ended = new CompletableFuture<Void>();
    Results.all(open.stream().map(each -> close(each, closedFault())))
        .thenRun(() -> ended.complete(null));
    if (!clustered) {
      return ended;
    }
    return ended.thenRun(stage.clock().schedule(CLOSING, () -> ended.complete(null))::cancel);
  }

  private void retire(Open<M> open) {
    desks.remove(open.term.journal());
    close(open, open.term.ended()).thenRun(open.desk::stop);
  }

  private CompletionStage<Void> close(Open<M> open, Fault why) {
    var replyTo = new CompletableFuture<Void>();
    open.desk.tell(kind.close.apply(why, replyTo));
    return replyTo;
  }

  private static Fault closedFault() {
    return new Fault(Fault.Kind.CLOSED, "The engine is closed.");
  }
}
