package dev.suvanto.actors.transaction;

import com.typesafe.config.Config;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.journal.Offices;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.network.Service;
import dev.suvanto.actors.routing.Exchange;
import dev.suvanto.actors.routing.Protocol;
import dev.suvanto.actors.routing.Reply;
import dev.suvanto.actors.routing.RoutingSettings;
import dev.suvanto.actors.stage.Cancellable;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/** The desks of the journal partitions that this node leads, and the way to all others. */
final class Desks implements Protocol.Server<Petition, Word> {
  final Parts parts;
  final Errands errands;
  private final Offices<Consumer<Desk>> offices;
  private final Exchange<Petition, Word> exchange;

  Desks(Parts parts, Optional<Network> network, Config config) {
    this.parts = parts;
    var kind =
        new Offices.Kind<Consumer<Desk>>(
            "transactions",
            (term, self) -> new Desk(parts, term, self),
            Desk::refresh,
            (why, replyTo) -> desk -> desk.close(why, replyTo));
    offices = new Offices<>(parts.stage(), parts.catalog(), kind);
    var protocol = new Protocol<>(Service.TRANSACTIONS, new PetitionWire(), new WordWire(), this);
    exchange =
        Exchange.start(
            parts.stage(), parts.catalog(), network, protocol, RoutingSettings.of(config));
    errands = new Errands(parts, exchange);
  }

  @Override
  public Cancellable serve(PartitionId journal, Petition petition, Reply<Word> reply) {
    offices.offer(journal, desk -> desk.ask(petition, reply)).ifPresent(reply::failed);
    return Cancellable.NOTHING;
  }

  @Override
  public Optional<Fault> check(PartitionId journal, Petition petition) {
    int index = journal.index();
    if (petition instanceof Petition.Change change) {
      index = Addresses.indexOf(change.id());
    } else if (petition instanceof Petition.Question question) {
      index = Addresses.indexOf(question.producer());
    }
    return index == journal.index()
            && journal.topic().equals(TransactionService.INTERNAL_TOPIC.name())
        ? Optional.empty()
        : Optional.of(
            new Fault(
                Fault.Kind.INVALID, "Partition " + journal + " is not this producer's journal."));
  }

  /** A desk opens unasked, since it may have markers to write and transactions to time out. */
  void follow(TopicInfo journals) {
    offices.follow();
    parts
        .catalog()
        .started()
        .thenRun(() -> journals.partitionIds().forEach(each -> offices.offer(each, desk -> {})));
  }

  CompletionStage<Void> close() {
    exchange.close();
    return offices.close(parts.barrier().isClustered());
  }
}
