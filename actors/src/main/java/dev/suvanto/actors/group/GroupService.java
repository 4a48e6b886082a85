package dev.suvanto.actors.group;

import com.typesafe.config.Config;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.InternalTopic;
import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.journal.Coordinators;
import dev.suvanto.actors.journal.JournalSettings;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.PartitionStatus;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.actors.stage.Stage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * A node's group coordinators. A group's name chooses a partition of the internal topic, and that
 * partition's coordinator starts with its first request.
 */
public final class GroupService implements Groups {
  /** The number of partitions is part of the stored format, since it places each group. */
  public static final InternalTopic INTERNAL_TOPIC =
      new InternalTopic("__groups", 8, Map.of("segment.bytes", "1048576"));

  /** What members and desks share. */
  record Parts(
      Stage stage,
      Catalog catalog,
      Partitions partitions,
      Coordinators coordinators,
      GroupSettings settings,
      JournalSettings journalSettings,
      AtomicLong stays) {

    MemberId newMemberId(NodeSession session) {
      return new MemberId(session, stays.incrementAndGet());
    }
  }

  private final Parts parts;
  private final Map<Integer, Ref<Desk.Command>> desks = new TreeMap<>();

  private boolean closed;

  private GroupService(Parts parts) {
    this.parts = parts;
  }

  public static GroupService start(
      Stage stage,
      Catalog catalog,
      Partitions partitions,
      Coordinators coordinators,
      Config config) {
    return new GroupService(
        new Parts(
            stage,
            catalog,
            partitions,
            coordinators,
            GroupSettings.of(config),
            JournalSettings.of(config),
            new AtomicLong()));
  }

  @Override
  public Membership join(String group, MemberSpec spec, Address<MemberEvent> events) {
    var handle = new MemberHandle();
    var desk = deskOf(group);
    handle.start(
        own ->
            parts
                .stage()
                .spawn(
                    "member",
                    Lane.ENGINE,
                    self -> new MemberActor(group, spec, parts, desk, events, own, self)));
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
  public CompletionStage<GroupStatus> describe(String group) {
    return this.<GroupView>ask(group, replyTo -> new GroupCommand.Describe(group, replyTo))
        .thenCompose(this::complete);
  }

  @Override
  public CompletionStage<List<String>> list() {
    var lists = new ArrayList<CompletableFuture<List<String>>>();
    for (int index = 0; index < INTERNAL_TOPIC.partitions(); index++) {
      var replyTo = new CompletableFuture<List<String>>();
      desk(index).tell(new Desk.Submit(new GroupCommand.ListGroups(replyTo)));
      lists.add(replyTo);
    }
    return Results.all(lists.stream())
        .thenApply(found -> found.stream().flatMap(List::stream).sorted().toList());
  }

  @Override
  public CompletionStage<Void> delete(String group) {
    return this.<Boolean>ask(group, replyTo -> new GroupCommand.Delete(group, replyTo))
        .thenAccept(done -> {});
  }

  @Override
  public CompletionStage<Void> reset(String group, Map<PartitionId, LogPosition> positions) {
    var copy = new LinkedHashMap<>(positions);
    return this.<Boolean>ask(group, replyTo -> new GroupCommand.Reset(group, copy, replyTo))
        .thenAccept(done -> {});
  }

  /**
   * Stops the coordinators after their writes in flight, and refuses all else. Members that are
   * still there are dropped at the next start.
   */
  public synchronized CompletionStage<Void> close() {
    closed = true;
    return Results.all(desks.values().stream().map(GroupService::close)).thenAccept(all -> {});
  }

  private static CompletionStage<Void> close(Address<Desk.Command> desk) {
    var replyTo = new CompletableFuture<Void>();
    desk.tell(new Desk.Close(replyTo));
    return replyTo;
  }

  /** Adds what the logs and the members know to what the coordinator knows. */
  private CompletionStage<GroupStatus> complete(GroupView view) {
    var activities = new CompletableFuture<List<PartitionActivity>>();
    deskOf(view.name()).tell(new Desk.Inspect(view.rows(), activities));
    return Results.all(view.rows().stream().map(row -> statusOf(row.partition())))
        .thenCombine(
            activities,
            (statuses, doing) -> {
              var progress = new ArrayList<GroupStatus.Progress>();
              for (int i = 0; i < statuses.size(); i++) {
                progress.add(view.rows().get(i).progress(statuses.get(i), doing.get(i)));
              }
              return new GroupStatus(view.name(), view.members(), progress, view.evictions());
            });
  }

  private CompletableFuture<Optional<PartitionStatus>> statusOf(PartitionId partition) {
    return parts
        .partitions()
        .describe(partition)
        .handle((status, unreachable) -> Optional.ofNullable(status))
        .toCompletableFuture();
  }

  private <T> CompletionStage<T> ask(
      String group, Function<CompletableFuture<T>, GroupCommand> command) {
    var replyTo = new CompletableFuture<T>();
    GroupNames.check(group)
        .ifPresentOrElse(
            replyTo::completeExceptionally,
            () -> deskOf(group).tell(new Desk.Submit(command.apply(replyTo))));
    return replyTo;
  }

  /** {@link String#hashCode} is specified, so every JVM agrees on it. */
  private Address<Desk.Command> deskOf(String group) {
    return desk(Math.floorMod(group.hashCode(), INTERNAL_TOPIC.partitions()));
  }

  private synchronized Address<Desk.Command> desk(int index) {
    return desks.computeIfAbsent(
        index,
        absent -> {
          Ref<Desk.Command> desk =
              parts
                  .stage()
                  .spawn("groups-" + index, Lane.ENGINE, self -> new Desk(parts, index, self));
          if (closed) {
            close(desk);
          }
          return desk;
        });
  }
}
