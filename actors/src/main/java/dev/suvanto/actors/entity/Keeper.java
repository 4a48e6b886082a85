package dev.suvanto.actors.entity;

import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.persistence.journal.Heads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Stands at the leader of one journal partition. With its first question it loads the partition's
 * heads and opens a {@link Book}, which lasts for that leader epoch and until a write goes wrong.
 * What the book then leaves unanswered is turned away as by a leader that has moved, so its sender
 * asks again, here or elsewhere, and a new book decides from what the log really holds.
 */
final class Keeper implements Actor<Keeper.Command> {
  @FunctionalInterface
  interface Command {
    void on(Keeper keeper);
  }

  private final Clock clock;
  private final Catalog catalog;
  private final Partitions local;
  private final EntitySettings settings;
  private final PartitionId partition;
  private final Address<Command> self;
  private final List<Request> early = new ArrayList<>();
  private @Nullable Book book;
  private @Nullable Fault closed;

  Keeper(
      Clock clock,
      Catalog catalog,
      Partitions local,
      EntitySettings settings,
      PartitionId partition,
      Address<Command> self) {
    this.clock = clock;
    this.catalog = catalog;
    this.local = local;
    this.settings = settings;
    this.partition = partition;
    this.self = self;
  }

  @Override
  public void receive(Command command) {
    command.on(this);
  }

  @Override
  public void failed(Command command, RuntimeException cause) {
    var fault = Pages.explain(partition, cause);
    failEarly(fault);
    if (book != null) {
      book.end(fault);
    }
  }

  void take(Request request) {
    review();
    if (closed != null) {
      request.fail(closed);
    } else if (book != null) {
      book.serve(request);
    } else {
      early.add(request);
      if (early.size() == 1) {
        load();
      }
    }
  }

  void withdraw(Request request) {
    request.withdraw();
    if (book != null) {
      book.withdraw(request);
    }
  }

  void review() {
    if (book == null) {
      return;
    }
    var info = catalog.state().partition(partition).orElse(null);
    if (info == null || info.leaderEpoch() != book.leaderEpoch()) {
      book.end(Book.interrupted(partition, "its leader has changed"));
    }
    if (book.isOver()) {
      book = null;
    }
  }

  /** An engine that closes lets its writes finish. A leader that has been replaced cannot. */
  void close(Fault why, CompletableFuture<Void> done) {
    closed = why;
    failEarly(why);
    var last = book;
    if (last == null) {
      done.complete(null);
      return;
    }
    last.whenOver().thenRun(() -> done.complete(null));
    if (why.kind() == Fault.Kind.CLOSED) {
      last.finish(why);
    } else {
      last.end(why);
    }
  }

  private void load() {
    local
        .describe(partition)
        .thenCompose(
            status -> {
              var pages = new Pages(local, partition, status.leaderEpoch());
              return pages
                  .heads(status.endOffset())
                  .<Command>thenApply(heads -> keeper -> open(pages, heads, status.endOffset()));
            })
        .exceptionally(failure -> keeper -> failEarly(Pages.explain(partition, failure)))
        .thenAccept(self::tell);
  }

  private void open(Pages pages, Heads heads, long endOffset) {
    if (closed != null || book != null) {
      return;
    }
    book = new Book(clock, settings, pages, heads, endOffset, step -> self.tell(k -> step.run()));
    var waiting = List.copyOf(early);
    early.clear();
    var opened = book;
    review();
    waiting.forEach(opened::serve);
  }

  private void failEarly(Fault fault) {
    var waiting = List.copyOf(early);
    early.clear();
    waiting.forEach(request -> request.fail(fault));
  }
}
