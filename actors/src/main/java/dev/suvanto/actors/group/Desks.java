package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.routing.Protocol;
import dev.suvanto.actors.routing.Reply;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.actors.stage.Results;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** The desks of the journal partitions that this node leads. Each opens with its first request. */
final class Desks implements Protocol.Server<Petition, Word> {
  private record Open(Term term, Ref<Desk.Command> desk) {}

  private final GroupService.Parts parts;
  private final Map<Integer, Open> desks = new TreeMap<>();
  private boolean closed;

  Desks(GroupService.Parts parts) {
    this.parts = parts;
  }

  /** Called only once the catalog has started. */
  @Override
  public Cancellable serve(PartitionId journal, Petition petition, Reply<Word> reply) {
    offer(journal, new Desk.Ask(petition, reply)).ifPresent(reply::failed);
    return Cancellable.NOTHING;
  }

  @Override
  public Optional<Fault> check(PartitionId journal, Petition petition) {
    var topic = parts.catalog().state().existingTopic(GroupService.INTERNAL_TOPIC.name());
    int index =
        petition instanceof Petition.OfGroup ofGroup
            ? GroupService.indexOf(ofGroup.group())
            : journal.index();
    if (!journal.equals(topic.partition(index)) || !topic.partitionIds().contains(journal)) {
      return Optional.of(
          new Fault(Fault.Kind.INVALID, "Partition " + journal + " is not this group's journal."));
    }
    if (petition instanceof Petition.Attend attend) {
      return GroupNames.check(attend.group(), attend.spec());
    }
    return petition instanceof Petition.OfGroup ofGroup
        ? GroupNames.check(ofGroup.group())
        : Optional.empty();
  }

  /** Closes the desks whose terms are over, and has the others catch up with the catalog. */
  synchronized void follow() {
    for (var open : List.copyOf(desks.values())) {
      if (open.term.lasts()) {
        open.desk.tell(new Desk.Refresh());
      } else {
        retire(open);
      }
    }
  }

  /** Completes when the writes in flight have ended. */
  synchronized CompletionStage<Void> close() {
    closed = true;
    var open = List.copyOf(desks.values());
    desks.clear();
    return Results.all(open.stream().map(each -> close(each, closedFault()))).thenAccept(all -> {});
  }

  private synchronized Optional<Fault> offer(PartitionId journal, Desk.Ask ask) {
    if (closed) {
      return Optional.of(closedFault());
    }
    var open = desks.get(journal.index());
    if (open != null && !open.term.lasts()) {
      retire(open);
      open = null;
    }
    if (open == null) {
      int node = parts.catalog().started().toCompletableFuture().join().nodeId();
      var term = new Term(parts.catalog(), journal, node);
      if (!term.lasts()) {
        return Optional.of(moved(journal));
      }
      var name = "groups-" + journal.index();
      open =
          new Open(
              term, parts.stage().spawn(name, Lane.ENGINE, self -> new Desk(parts, term, self)));
      desks.put(journal.index(), open);
    }
    open.desk.tell(ask);
    return Optional.empty();
  }

  private void retire(Open open) {
    desks.remove(open.term.journal().index());
    close(open, moved(open.term.journal())).thenRun(open.desk::stop);
  }

  private static CompletionStage<Void> close(Open open, Fault why) {
    var replyTo = new CompletableFuture<Void>();
    open.desk.tell(new Desk.Close(why, replyTo));
    return replyTo;
  }

  private static Fault moved(PartitionId journal) {
    return new Fault(
        Fault.Kind.NOT_LEADER,
        "The coordinator of " + journal + " has moved to another node. Nothing was changed.");
  }

  private static Fault closedFault() {
    return new Fault(Fault.Kind.CLOSED, "The engine is closed.");
  }
}
