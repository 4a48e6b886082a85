package dev.suvanto.actors.group;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.journal.Offices;
import dev.suvanto.actors.routing.Protocol;
import dev.suvanto.actors.routing.Reply;
import dev.suvanto.actors.stage.Cancellable;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** The desks of the journal partitions that this node leads. Each opens with its first request. */
final class Desks implements Protocol.Server<Petition, Word> {
  private final GroupService.Parts parts;
  private final Offices<Desk.Command> offices;

  Desks(GroupService.Parts parts) {
    this.parts = parts;
    var kind =
        new Offices.Kind<Desk.Command>(
            "groups",
            (term, self) -> new Desk(parts, term, self),
            new Desk.Refresh(),
            Desk.Close::new);
    offices = new Offices<>(parts.stage(), parts.catalog(), kind);
  }

  /** Called only once the catalog has started. */
  @Override
  public Cancellable serve(PartitionId journal, Petition petition, Reply<Word> reply) {
    offices.offer(journal, new Desk.Ask(petition, reply)).ifPresent(reply::failed);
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

  void follow() {
    offices.follow();
  }

  CompletionStage<Void> close() {
    return offices.close(parts.barrier().isClustered());
  }
}
