package dev.suvanto.actors.group;

import com.typesafe.config.Config;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.InternalTopic;
import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.journal.Coordinators;
import dev.suvanto.actors.journal.JournalSettings;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.network.Service;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.routing.Barrier;
import dev.suvanto.actors.routing.Exchange;
import dev.suvanto.actors.routing.Lookout;
import dev.suvanto.actors.routing.Protocol;
import dev.suvanto.actors.routing.Retry;
import dev.suvanto.actors.routing.RoutingSettings;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.actors.stage.Stage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/**
 * A node's way to every group, and its share of their coordinators. A group's name chooses a
 * partition of the internal topic, whose leader runs the coordinator.
 */
public final class GroupService implements Groups {
  /** The number of partitions is part of the stored format, since it places each group. */
  public static final InternalTopic INTERNAL_TOPIC =
      new InternalTopic("__groups", 8, Map.of("segment.bytes", "1048576"));

  /**
   * What members and desks share.
   *
   * @param journals this node's own partitions
   * @param members those of this node that are in a group now
   */
  record Parts(
      Stage stage,
      Catalog catalog,
      Barrier barrier,
      Partitions journals,
      Coordinators coordinators,
      GroupSettings settings,
      JournalSettings journalSettings,
      AtomicLong stays,
      Map<MemberId, MemberHandle> members,
      AtomicReference<OpenTransactions> transactions) {

    MemberId newMemberId(NodeSession session) {
      return new MemberId(session, stays.incrementAndGet());
    }

    /** Only once the catalog has started. */
    PartitionId journal(int index) {
      return catalog.state().existingTopic(INTERNAL_TOPIC.name()).partition(index);
    }
  }

  private final Parts parts;
  private final Partitions partitions;
  private final Backlogs backlogs;
  private final Desks desks;
  private final Exchange<Petition, Word> exchange;
  private final Courier courier;

  /** Coordinators write to {@code local} alone; {@code router} is for the logs that groups read. */
  public GroupService(
      Stage stage,
      Catalog catalog,
      Barrier barrier,
      Partitions local,
      Partitions router,
      Coordinators coordinators,
      Optional<Network> network,
      Config config) {
    parts =
        new Parts(
            stage,
            catalog,
            barrier,
            local,
            coordinators,
            GroupSettings.of(config),
            JournalSettings.of(config),
            new AtomicLong(),
            new ConcurrentHashMap<>(),
            new AtomicReference<>((transactor, group) -> CompletableFuture.completedStage(true)));
    partitions = router;
    backlogs = new Backlogs(router);
    desks = new Desks(parts);
    var protocol = new Protocol<>(Service.GROUPS, new PetitionWire(), new WordWire(), desks);
    exchange = Exchange.start(stage, catalog, network, protocol, RoutingSettings.of(config));
    courier = new Courier(parts, exchange);
    catalog.watch(state -> desks.follow());
  }

  /** {@link String#hashCode} is specified, so every JVM agrees on it. */
  static int indexOf(String group) {
    return Math.floorMod(group.hashCode(), INTERNAL_TOPIC.partitions());
  }

  /**
   * Names whom to ask about positions that stay staged. Until then, they wait to be settled however
   * long it takes.
   */
  public void consult(OpenTransactions transactions) {
    parts.transactions().set(transactions);
  }

  @Override
  public Membership join(String group, MemberSpec spec, Address<MemberEvent> events) {
    var clock = Optional.of(parts.stage().clock()).filter(any -> parts.barrier().isClustered());
    var handle = new MemberHandle(group, new Lease(parts.settings(), clock));
    handle.start(
        own ->
            parts
                .stage()
                .spawn(
                    "member",
                    Lane.ENGINE,
                    self -> new MemberActor(group, spec, parts, exchange, events, own, self)));
    GroupNames.check(group, spec)
        .map(CompletableFuture::<NodeSession>failedStage)
        .orElseGet(parts.catalog()::started)
        .whenComplete(
            (session, failure) ->
                handle.tell(
                    failure == null
                        ? new MemberActor.Started(session)
                        : new MemberActor.Fail(Fault.of(failure))));
    return handle;
  }

  @Override
  public CompletionStage<Void> stage(
      Claim claim, Transactor transactor, Map<PartitionId, LogPosition> positions) {
    var tenures = ((Tenures) claim).of(positions.keySet());
    return courier
        .write(
            new Petition.Stage(tenures, transactor, new LinkedHashMap<>(positions)), Retry.ALWAYS)
        .thenAccept(done -> {});
  }

  @Override
  public CompletionStage<Void> settle(
      String group, long producerId, short epoch, boolean commit, int coordinatorEpoch) {
    var verdict = new GroupEvent.Settled(group, producerId, epoch, commit, coordinatorEpoch);
    return courier.write(new Petition.Settle(verdict), Retry.ALWAYS).thenAccept(done -> {});
  }

  @Override
  public CompletionStage<Positions> positions(String group) {
    return courier
        .ask(new Petition.ReadPositions(group), Retry.ALWAYS)
        .thenApply(word -> ((Word.Reached) word).positions());
  }

  @Override
  public CompletionStage<Map<TaskId, Placement>> placements(String group) {
    return courier
        .ask(new Petition.Locate(group), Retry.ALWAYS)
        .thenApply(word -> ((Word.Located) word).placements());
  }

  @Override
  public CompletionStage<GroupStatus> describe(String group) {
    return describe(group, lookout());
  }

  @Override
  public CompletionStage<List<GroupStatus>> describeAll() {
    var lookout = lookout();
    return list()
        .thenCompose(names -> Results.all(names.stream().map(name -> unlessGone(name, lookout))))
        .thenApply(groups -> groups.stream().flatMap(Optional::stream).toList());
  }

  @Override
  public CompletionStage<List<String>> list() {
    return classic()
        .list(any -> true)
        .thenApply(groups -> groups.stream().map(ClassicGroups.Listing::group).toList());
  }

  @Override
  public ClassicGroups classic() {
    return new ClassicService(parts, courier);
  }

  @Override
  public CompletionStage<Void> delete(String group) {
    return courier.ask(new Petition.Delete(group), Retry.IF_REFUSED).thenAccept(done -> {});
  }

  @Override
  public CompletionStage<Void> reset(String group, Map<PartitionId, LogPosition> positions) {
    return courier
        .ask(new Petition.Reset(group, new LinkedHashMap<>(positions)), Retry.IF_REFUSED)
        .thenAccept(done -> {});
  }

  /**
   * Stops this node's coordinators after their writes in flight, and refuses all else. Members that
   * are still there are dropped at the node's next start, or when their sessions end.
   */
  public CompletionStage<Void> close() {
    exchange.close();
    return desks.close();
  }

  private Lookout lookout() {
    return new Lookout(parts.catalog(), partitions, parts.stage().clock());
  }

  private CompletionStage<Optional<GroupStatus>> unlessGone(String group, Lookout lookout) {
    return describe(group, lookout)
        .thenApply(Optional::of)
        .exceptionallyCompose(
            failure ->
                Fault.of(failure).kind() == Fault.Kind.NOT_FOUND
                    ? CompletableFuture.completedStage(Optional.empty())
                    : CompletableFuture.failedStage(failure));
  }

  private CompletionStage<GroupStatus> describe(String group, Lookout lookout) {
    return courier
        .ask(new Petition.Describe(group), Retry.ALWAYS)
        .thenCompose(word -> complete((Word.Described) word, lookout));
  }

  /** Adds what the logs and this node's members know to what the coordinator knows. */
  private CompletionStage<GroupStatus> complete(Word.Described described, Lookout lookout) {
    var view = described.view();
    return Results.all(
            IntStream.range(0, view.rows().size())
                .mapToObj(
                    i -> progressOf(view.rows().get(i), described.activities().get(i), lookout)))
        .thenApply(
            rows ->
                new GroupStatus(
                    view.name(), view.members(), rows, view.evictions(), described.awaited()));
  }

  private CompletionStage<GroupStatus.Progress> progressOf(
      GroupView.Row row, PartitionActivity lastHeard, Lookout lookout) {
    var doing =
        row.holder()
            .flatMap(GroupView.Holder::stay)
            .map(parts.members()::get)
            .filter(here -> lastHeard.kind() != PartitionActivity.Kind.SILENT)
            .map(here -> here.activityIn(row.partition()))
            .orElse(lastHeard);
    return backlogs
        .of(lookout, row.partition(), row.committed(), doing.kind().isWork())
        .thenApply(backlog -> row.progress(backlog, doing));
  }
}
