package dev.suvanto.actors.transaction;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.typesafe.config.Config;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.InternalTopic;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.count.Endings;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.group.Groups;
import dev.suvanto.actors.group.OpenTransactions;
import dev.suvanto.actors.group.Transactor;
import dev.suvanto.actors.journal.Coordinators;
import dev.suvanto.actors.journal.JournalSettings;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.partition.TransactionAuthority;
import dev.suvanto.actors.routing.Barrier;
import dev.suvanto.actors.stage.Clock;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.persistence.batch.Marker;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A node's way to every transaction, and its share of their coordinators. A transactional id
 * chooses a partition of the internal topic, whose leader runs the coordinator. The topic is made
 * by the first transaction, and a lone node starts nothing until then.
 */
public final class TransactionService
    implements Transactions, TransactionAuthority, OpenTransactions {
  /** It has {@code memory} durability, and is forced when {@link TransactionMachine} says so. */
  static final InternalTopic INTERNAL_TOPIC =
      new InternalTopic(
          PartitionId.TRANSACTIONS,
          Addresses.PARTITIONS,
          Map.of("segment.bytes", "4194304", "durability", "memory"));

  private static final int MAX_GROUP_NAME_LENGTH = 1_024;

  private final Catalog catalog;
  private final Clock clock;
  private final Endings endings = new Endings();
  private final Supplier<Desks> newDesks;
  private volatile @Nullable Desks desks;
  private boolean closed;

  /** Coordinators write their journals to {@code local} alone, and markers through the router. */
  public TransactionService(
      Stage stage,
      Catalog catalog,
      Barrier barrier,
      Partitions local,
      Partitions router,
      Groups groups,
      Coordinators coordinators,
      Optional<Network> network,
      Config config) {
    this.catalog = catalog;
    clock = stage.clock();
    newDesks =
        () ->
            new Desks(
                new Parts(
                    stage,
                    catalog,
                    barrier,
                    local,
                    router,
                    groups,
                    coordinators,
                    TransactionSettings.of(config),
                    JournalSettings.of(config),
                    new ConcurrentHashMap<>()),
                network,
                config);
    if (network.isPresent()) {
      desks = newDesks.get(); // Its channel must be open before the network starts.
    }
    catalog.watch(state -> state.topic(INTERNAL_TOPIC.name()).ifPresent(t -> desks().follow(t)));
  }

  @Override
  public CompletionStage<ProducerEpoch> register(
      String id, Terms terms, OptionalLong previousId, long ownerMark) {
    long maxMs = desks().parts.settings().maxTimeoutMs();
    if (terms.timeoutMs() < 1 || terms.timeoutMs() > maxMs) {
      return failedFuture(
          new Fault(
              Fault.Kind.INVALID,
              "A transaction's time-out must be from 1 to %,d ms, but is %,d. Choose another, or raise suvanto.transactions.max-timeout."
                  .formatted(maxMs, terms.timeoutMs())));
    }
    return catalog
        .started()
        .thenCompose(
            home ->
                catalog
                    .newProducerId()
                    .thenApply(unique -> ownerMark + Addresses.producerId(id, unique))
                    .thenApply(fresh -> new Petition.Register(id, terms, home, previousId, fresh)))
        .thenCompose(this::change)
        .thenApply(word -> ((Word.Registered) word).producer());
  }

  @Override
  public CompletionStage<Void> enlist(
      String id, ProducerEpoch producer, Participants participants) {
    if (participants.groups().stream().anyMatch(name -> name.length() > MAX_GROUP_NAME_LENGTH)) {
      return failedFuture(new Fault(Fault.Kind.INVALID, "No group can have so long a name."));
    }
    return done(change(new Petition.Enlist(id, producer, participants)));
  }

  @Override
  public CompletionStage<Void> end(String id, ProducerEpoch producer, boolean commit) {
    long askedNs = clock.monotonicNs();
    return counted(
        commit, askedNs, change(new Petition.End(id, producer, commit, Optional.empty())));
  }

  @Override
  public CompletionStage<Void> end(
      String id, ProducerEpoch producer, boolean commit, Work work, boolean insists) {
    var end = new Petition.End(id, producer, commit, Optional.of(work));
    long askedNs = clock.monotonicNs();
    return counted(commit, askedNs, desks().errands.ask(Addresses.indexOf(id), end, insists));
  }

  @Override
  public CompletionStage<Void> release(String id, ProducerEpoch producer) {
    return done(change(new Petition.Release(id, producer)));
  }

  @Override
  public CompletionStage<Void> abort(String id) {
    return done(change(new Petition.Abort(id)));
  }

  @Override
  public CompletionStage<List<TransactionStatus>> list() {
    var known = desks();
    return catalog
        .started()
        .thenCompose(started -> known.parts.barrier().pass())
        .thenApply(passed -> catalog.state().topic(INTERNAL_TOPIC.name()))
        .thenCompose(journals -> listIn(journals.map(TopicInfo::partitionIds).orElse(List.of())));
  }

  /** The unfinished transactions of some coordinators, by id. */
  public CompletionStage<List<TransactionStatus>> listIn(List<PartitionId> journals) {
    return Results.all(
            journals.stream()
                .map(each -> desks().errands.ask(each.index(), new Petition.ListOpen())))
        .thenApply(
            words ->
                words.stream()
                    .flatMap(word -> ((Word.Listed) word).transactions().stream())
                    .sorted(Comparator.comparing(TransactionStatus::id))
                    .toList());
  }

  @Override
  public CompletionStage<Void> admit(PartitionId partition, long producerId, short producerEpoch) {
    var stamp = new ProducerEpoch(producerId, producerEpoch);
    var pass = desks().parts.passes().get(producerId);
    return pass != null && pass.admits(stamp, partition)
        ? completedFuture(null)
        : done(ask(new Petition.Admit(stamp, partition)));
  }

  @Override
  public CompletionStage<Optional<Marker>> outcome(
      PartitionId partition, long producerId, short producerEpoch) {
    return ask(new Petition.Inquire(new ProducerEpoch(producerId, producerEpoch), partition))
        .thenApply(
            word ->
                word instanceof Word.Over over
                    ? Optional.of(
                        new Marker(
                            producerId, producerEpoch, over.commit(), over.coordinatorEpoch()))
                    : Optional.empty());
  }

  @Override
  public CompletionStage<Boolean> isOpen(Transactor transactor, String group) {
    var producer = new ProducerEpoch(transactor.producerId(), transactor.epoch());
    return ask(new Petition.Await(producer, group)).thenApply(Word.Pending.class::isInstance);
  }

  public Endings endings() {
    return endings;
  }

  /** Stops this node's coordinators after their writes in flight, and refuses all else. */
  public synchronized CompletionStage<Void> close() {
    closed = true;
    var known = desks;
    return known == null ? completedFuture(null) : known.close();
  }

  private CompletionStage<Word> change(Petition.Change change) {
    return Addresses.check(change.id())
        .map(CompletableFuture::<Word>failedFuture)
        .orElseGet(() -> desks().errands.ask(Addresses.indexOf(change.id()), change));
  }

  private CompletionStage<Word> ask(Petition.Question question) {
    return desks().errands.ask(Addresses.indexOf(question.producer()), question);
  }

  private CompletionStage<Void> counted(boolean commit, long askedNs, CompletionStage<Word> end) {
    return done(end)
        .whenComplete(
            (done, failure) -> {
              if (commit && failure == null) {
                endings.commits.add(clock.monotonicNs() - askedNs);
              } else if (commit) {
                endings.failedCommits.increment();
              } else if (failure == null) {
                endings.aborts.increment();
              }
            });
  }

  private static CompletionStage<Void> done(CompletionStage<Word> answer) {
    return answer.thenAccept(word -> {});
  }

  private Desks desks() {
    var known = desks;
    return known != null ? known : start();
  }

  private synchronized Desks start() {
    var known = desks;
    if (known == null) {
      known = newDesks.get();
      desks = known;
      if (closed) {
        known.close();
      }
    }
    return known;
  }
}
