package dev.suvanto.actors.catalog;

import com.typesafe.config.Config;
import dev.suvanto.actors.catalog.Change.AddPartitions;
import dev.suvanto.actors.catalog.Change.AlterTopic;
import dev.suvanto.actors.catalog.Change.CreateTopic;
import dev.suvanto.actors.catalog.Change.DeleteTopic;
import dev.suvanto.actors.catalog.Change.IfPresent;
import dev.suvanto.actors.catalog.Change.RegisterShape;
import dev.suvanto.actors.catalog.NodeChange.Advertise;
import dev.suvanto.actors.catalog.NodeChange.Drain;
import dev.suvanto.actors.catalog.NodeChange.Mark;
import dev.suvanto.actors.catalog.NodeChange.Remove;
import dev.suvanto.actors.catalog.ReplicaChange.AlterInSync;
import dev.suvanto.actors.catalog.ReplicaChange.RaiseEpoch;
import dev.suvanto.actors.catalog.ReplicaChange.ReportLog;
import dev.suvanto.actors.catalog.ReplicaChange.ReportLost;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.Network;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.network.Service;
import dev.suvanto.actors.network.Wire;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.persistence.storage.Folder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;

/** The catalog as a state machine on a Raft log. A node with no network is its only voter. */
public final class RaftCatalog implements Catalog {
  /** The name of the storage folder that holds the catalog. */
  public static final String FOLDER = "catalog";

  private static final int MAX_IN_SYNC_CHANGES = 1_000;

  private final Stage stage;
  private final Desk desk;
  private final Ref<Command> actor;
  private final boolean alone;

  private RaftCatalog(Stage stage, Desk desk, Ref<Command> actor, boolean alone) {
    this.alone = alone;
    this.stage = stage;
    this.desk = desk;
    this.actor = actor;
  }

  /**
   * Returns at once, and recovers on the disk lane.
   *
   * @param logFolders the other folders of the storage. The start fails as damage unless the
   *     catalog {@link CatalogState#explains} each, so a new cluster is founded only if there are
   *     none.
   * @param network not yet started
   */
  public static RaftCatalog start(
      Stage stage,
      Folder folder,
      Config config,
      List<InternalTopic> internalTopics,
      List<String> logFolders,
      Optional<Network> network) {
    var settings = CatalogSettings.of(config);
    var creations = new ArrayList<CreateTopic>();
    for (var topic : internalTopics) {
      creations.add(creation(stage, topic));
    }
    var desk = new Desk(settings.maxWaiting(), creations, logFolders);
    Ref<Command> actor =
        network.isEmpty()
            ? stage.spawn(
                "catalog", Lane.DISK, self -> new LoneActor(stage, self, folder, settings, desk))
            : spawnMember(stage, folder, settings, MemberSettings.of(config), desk, network.get());
    actor.tell(new Command.Wake());
    return new RaftCatalog(stage, desk, actor, network.isEmpty());
  }

  private static Ref<Command> spawnMember(
      Stage stage,
      Folder folder,
      CatalogSettings own,
      MemberSettings settings,
      Desk desk,
      Network network) {
    // Nothing arrives before the network starts, and by then the actor is known.
    var spawned = new CompletableFuture<Ref<Command>>();
    var channel =
        network.open(
            Service.CATALOG,
            Wire.of(Message::write, Message::read),
            (from, message) -> spawned.join().tell(new Command.Received(from, message)));
    Ref<Command> actor =
        stage.spawn(
            "catalog",
            Lane.DISK,
            self -> {
              var peers = new Peers(network, channel, self, stage.clock());
              return new MemberActor(
                  stage, self, folder, own.reservedBytes(), settings, desk, peers);
            });
    spawned.complete(actor);
    network.watch(event -> actor.tell(new Command.LinkChanged(event)));
    return actor;
  }

  /**
   * Finishes the calls already made, refuses later ones, and releases the files. It records a clean
   * stop, so every log must have been forced and closed.
   */
  public CompletionStage<Void> close() {
    return close(true);
  }

  /** Like {@link #close()}, but the stop counts as a crash unless it is {@code clean}. */
  public CompletionStage<Void> close(boolean clean) {
    desk.calls.shut(CatalogFaults.closed());
    actor.tell(new Command.Close(clean));
    return desk.drained.thenCompose(drained -> actor.stop());
  }

  @Override
  public CompletionStage<NodeSession> started() {
    return desk.started;
  }

  @Override
  public CompletionStage<Void> sync() {
    if (alone) {
      return desk.started.thenAccept(self -> {});
    }
    var passed = desk.barrier.join();
    actor.tell(new Command.Wake());
    return passed;
  }

  @Override
  public boolean hasQuorum() {
    return alone || desk.inTouch;
  }

  @Override
  public CatalogState state() {
    return desk.state;
  }

  @Override
  public Cancellable watch(Address<CatalogState> address) {
    var watcher = new Desk.Watcher(address);
    actor.tell(new Command.Watch(watcher));
    return () -> actor.tell(new Command.Unwatch(watcher));
  }

  @Override
  public CompletionStage<TopicInfo> createTopic(
      String name, int partitions, Map<String, String> settings) {
    return create(name, partitions, settings, IfPresent.REFUSE);
  }

  @Override
  public CompletionStage<TopicInfo> ensureTopic(
      String name, int partitions, Map<String, String> settings) {
    return create(name, partitions, settings, IfPresent.COMPARE);
  }

  @Override
  public CompletionStage<TopicInfo> ensureInternal(InternalTopic topic) {
    return changeTopic(topic.name(), () -> creation(stage, topic));
  }

  private CompletionStage<TopicInfo> create(
      String name, int partitions, Map<String, String> settings, IfPresent ifPresent) {
    return changeTopic(
        name,
        () -> {
          TopicNames.check(name);
          return creation(stage, name, partitions, settings, ifPresent);
        });
  }

  private static CreateTopic creation(Stage stage, InternalTopic topic) {
    return creation(stage, topic.name(), topic.partitions(), topic.settings(), IfPresent.KEEP);
  }

  private static CreateTopic creation(
      Stage stage, String name, int partitions, Map<String, String> settings, IfPresent ifPresent) {
    return new CreateTopic(
        name, partitions, TopicSettings.of(settings), ifPresent, stage.random().nextLong());
  }

  @Override
  public CompletionStage<TopicInfo> alterTopic(
      String name, Map<String, String> set, Set<String> reset) {
    return changeTopic(name, () -> alteration(name, set, new TreeSet<>(reset)));
  }

  static AlterTopic alteration(String name, Map<String, String> set, Set<String> reset) {
    for (var key : reset) {
      if (set.containsKey(Setting.named(key).key)) {
        throw new Fault(
            Fault.Kind.INVALID,
            "The topic setting " + key + " cannot be both set and reset. Choose one.");
      }
    }
    return new AlterTopic(name, TopicSettings.normalise(set), reset);
  }

  @Override
  public CompletionStage<TopicInfo> addPartitions(String name, int total, boolean force) {
    return changeTopic(name, () -> new AddPartitions(name, total, force));
  }

  @Override
  public CompletionStage<Void> deleteTopic(String name) {
    return change(new DeleteTopic(name));
  }

  @Override
  public CompletionStage<Void> putDocuments(Map<String, Optional<String>> texts) {
    return change(new Documents.Put(new TreeMap<>(texts)));
  }

  @Override
  public CompletionStage<Void> registerShape(long hash, String description) {
    return change(new RegisterShape(hash, description));
  }

  @Override
  public CompletionStage<Long> newProducerId() {
    return call(() -> ProducerIds.TAKE_BLOCK, desk.producerIds::next);
  }

  @Override
  public CompletionStage<Integer> raiseEpoch(PartitionId partition, int fromEpoch) {
    return desk.started.thenCompose(
        self -> {
          var raise =
              new RaiseEpoch(self.nodeId(), partition.topicId(), partition.index(), fromEpoch);
          return call(() -> raise, raise::epochIn);
        });
  }

  @Override
  public CompletionStage<Void> alterInSync(List<InSyncChange> changes) {
    var parts = new ArrayList<CompletionStage<Void>>();
    for (int from = 0; from < changes.size(); from += MAX_IN_SYNC_CHANGES) {
      int to = Math.min(changes.size(), from + MAX_IN_SYNC_CHANGES);
      var part = List.copyOf(changes.subList(from, to));
      parts.add(asThisNode(self -> new AlterInSync(self, part)));
    }
    return Results.all(parts.stream()).thenAccept(done -> {});
  }

  @Override
  public CompletionStage<Void> reportLost(PartitionId partition) {
    return asThisNode(
        self -> new ReportLost(self.nodeId(), partition.topicId(), partition.index()));
  }

  @Override
  public CompletionStage<Void> reportLog(PartitionId partition, int leaderEpoch, LogSummary log) {
    return asThisNode(
        self -> new ReportLog(self, partition.topicId(), partition.index(), leaderEpoch, log));
  }

  @Override
  public CompletionStage<Void> advertise(Optional<NodeAddress> kafkaAddress) {
    return alone ? sync() : asThisNode(self -> new Advertise(self, kafkaAddress));
  }

  @Override
  public CompletionStage<Void> drain(int nodeId, boolean draining) {
    return change(new Drain(nodeId, draining));
  }

  @Override
  public CompletionStage<Void> removeNode(int nodeId, boolean acceptLoss) {
    return change(new Remove(nodeId, acceptLoss));
  }

  @Override
  public CompletionStage<Void> handOver() {
    if (desk.state.nodes().size() < 2) {
      return CompletableFuture.completedStage(null);
    }
    // If this fails, the wait for it runs out.
    asThisNode(self -> new Mark(self, NodeInfo.State.STOPPING));
    actor.tell(new Command.HandOver());
    return desk.handedOver.copy();
  }

  private CompletionStage<Void> asThisNode(Function<NodeSession, Change> change) {
    return desk.started.thenCompose(self -> change(change.apply(self)));
  }

  private CompletionStage<Void> change(Change change) {
    return call(() -> change, state -> state).thenAccept(state -> {});
  }

  private CompletionStage<TopicInfo> changeTopic(String name, Supplier<Change> change) {
    return call(change, state -> state.existingTopic(name));
  }

  private <T> CompletionStage<T> call(Supplier<Change> change, Function<CatalogState, T> answer) {
    var reply = new CompletableFuture<T>();
    try {
      var call = new Call<>(change.get(), answer, reply);
      if (alreadyDone(call)) {
        return reply;
      }
      desk.calls.add(call);
      actor.tell(new Command.Wake());
    } catch (Fault refusal) {
      reply.completeExceptionally(refusal);
    }
    return reply;
  }

  /** Answers on the caller's thread if a topic is as it should be, and no call is ahead of this. */
  private boolean alreadyDone(Call<?> call) {
    if (!(call.change() instanceof CreateTopic create) || !desk.calls.quiet()) {
      return false;
    }
    var state = desk.state;
    if (state.topic(create.name()).isEmpty()) {
      return false;
    }
    // A refusal is left to the leader, since this node may not have heard of the latest change.
    var outcome = Outcome.of(create, state);
    if (outcome.refusal() == null) {
      call.finish(outcome);
    }
    return outcome.refusal() == null;
  }
}
