package dev.suvanto.actors.partition;

import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.NodeInfo;
import dev.suvanto.actors.catalog.NodeSession;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Fault.Kind;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Ref;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Keeps the partition actors in step with the catalog. An actor starts with its first request or
 * invitation, or at once if its log has to be looked after or brought into sync. Thread-safe.
 */
final class Roster {
  /** Invitations wait only for this node's catalog to catch up with the sender's. */
  private static final int MAX_EARLY_INVITATIONS = 100_000;

  private static final class Member {
    final Ref<Command> actor;
    final LogHandle files;
    Assignment told;
    private boolean stopped;

    Member(Ref<Command> actor, LogHandle files, Assignment told) {
      this.actor = actor;
      this.files = files;
      this.told = told;
    }

    /** A stopped actor would drop the command, and its sender would wait for ever. */
    synchronized boolean offer(Command command) {
      if (!stopped) {
        actor.tell(command);
      }
      return !stopped;
    }

    synchronized void stop() {
      stopped = true;
      actor.stop();
    }
  }

  private final Host host;
  private final Map<PartitionId, Member> members = new ConcurrentHashMap<>();
  private final Set<LogHandle> handles = new LinkedHashSet<>();

  /** The logs from before this start that no actor has taken over. */
  private final Set<String> dormant;

  /** By folder. A replica that is taken away and given back must wait for its files to go. */
  private final Map<String, CompletableFuture<Void>> deletions = new LinkedHashMap<>();

  private final Set<PartitionId> invitations = new LinkedHashSet<>();

  /** What came before this node knew its own id. The senders' windows and credit bound it. */
  private final List<Runnable> early = new ArrayList<>();

  private @Nullable NodeSession self;
  private CatalogState followed = CatalogState.EMPTY;
  private boolean closed;

  Roster(Host host, List<String> logFolders) {
    this.host = host;
    dormant = new TreeSet<>(logFolders);
    host.cluster().ifPresent(cluster -> dormant.addAll(cluster.heldLogs().all()));
  }

  /** The catalog has started, or, with no session, never will. */
  synchronized void begin(@Nullable NodeSession session) {
    self = session;
    closed |= session == null;
    follow(host.catalog().state());
    early.forEach(Runnable::run);
    early.clear();
  }

  void tell(PartitionId id, Command command) {
    var member = members.get(id);
    if (member == null || !member.offer(command)) {
      tellAbsent(id, command);
    }
  }

  synchronized void invite(PartitionId id) {
    var member = members.get(id);
    if (member != null) {
      member.actor.tell(new Command.Invited());
    } else if (assignmentOf(id).map(assignment -> start(id, assignment)).isEmpty()) {
      invitations.add(id);
      if (invitations.size() > MAX_EARLY_INVITATIONS) {
        invitations.remove(invitations.iterator().next());
      }
    }
  }

  synchronized void follow(CatalogState state) {
    var before = followed;
    if (self == null || closed || state.version() <= before.version()) {
      return;
    }
    followed = state;
    for (var topicId : state.changedSince(before)) {
      var old = before.topic(topicId).orElse(null);
      var topic = state.topic(topicId).orElse(null);
      if (topic != null) {
        host.counts().track(topic);
        followTopic(old, topic);
      } else if (old != null) {
        old.partitionIds().forEach(this::reassign);
        host.counts().forget(topicId);
      }
    }
    if (!addressesIn(state).equals(addressesIn(before))) {
      members.keySet().stream()
          .sorted(Comparator.comparing(PartitionId::folder))
          .forEach(this::reassign);
    }
    if (before == CatalogState.EMPTY) {
      deleteOrphans(state);
    }
  }

  synchronized List<PartitionId> withLogs(TopicInfo topic) {
    return topic.partitionIds().stream()
        .filter(id -> members.containsKey(id) || dormant.contains(id.folder()))
        .toList();
  }

  synchronized CompletionStage<Void> deletionsDone() {
    return allOf(deletions.values());
  }

  synchronized CompletionStage<Void> quiesce() {
    var quiet = new ArrayList<CompletableFuture<Void>>();
    for (var member : members.values()) {
      var replyTo = new CompletableFuture<Void>();
      member.actor.tell(new Command.Quiesce(replyTo));
      quiet.add(replyTo);
    }
    return allOf(quiet);
  }

  synchronized CompletionStage<Void> close() {
    closed = true;
    early.forEach(Runnable::run);
    early.clear();
    var ending = new ArrayList<>(deletions.values());
    members.values().forEach(member -> ending.add(end(member, Command.Close.engineClosed())));
    return allOf(ending);
  }

  synchronized boolean trustsEveryLog() {
    return handles.stream().noneMatch(LogHandle::isDistrusted);
  }

  synchronized void release() {
    closed = true;
    members.clear();
    handles.forEach(LogHandle::abandon);
    handles.clear();
  }

  private synchronized void tellAbsent(PartitionId id, Command command) {
    if (!(command instanceof Command.Request request)) {
      return;
    }
    if (self == null && !closed) {
      early.add(() -> tell(id, command));
      return;
    }
    var member = members.get(id);
    if (member == null) {
      // The catalog's state is a step ahead of its watchers, and the sender may have seen that.
      follow(host.catalog().state());
      member =
          assignmentOf(id)
              .filter(assignment -> assignment.leads() || request instanceof Command.Tend)
              .map(assignment -> start(id, assignment))
              .orElse(null);
    }
    if (member == null || !member.offer(command)) {
      request.refuse(absent(id));
    }
  }

  private Optional<Assignment> assignmentOf(PartitionId id) {
    return self == null || closed ? Optional.empty() : Assignment.of(followed, id, self);
  }

  private Member start(PartitionId id, Assignment assignment) {
    return members.computeIfAbsent(
        id,
        absent -> {
          dormant.remove(id.folder());
          var vacated =
              deletions.getOrDefault(id.folder(), CompletableFuture.completedFuture(null));
          var files = new LogHandle(id, host, vacated);
          handles.add(files);
          Ref<Command> actor =
              host.stage()
                  .spawn(
                      "partition-" + id,
                      Lane.ENGINE,
                      own -> new PartitionActor(id, assignment, host, files, own));
          return new Member(actor, files, assignment);
        });
  }

  private void followTopic(@Nullable TopicInfo old, TopicInfo topic) {
    boolean alike =
        old != null
            && old.settings().equals(topic.settings())
            && old.partitions().size() == topic.partitions().size();
    for (int index = 0; index < topic.partitions().size(); index++) {
      int epoch = topic.partitions().get(index).partitionEpoch();
      if (old == null || !alike || old.partitions().get(index).partitionEpoch() != epoch) {
        reassign(topic.partition(index));
      }
    }
  }

  private void reassign(PartitionId id) {
    var assignment = assignmentOf(id).orElse(null);
    var member = members.get(id);
    if (assignment == null) {
      delete(id);
    } else if (member == null) {
      if (invitations.remove(id) || needsActor(id, assignment)) {
        start(id, assignment);
      }
    } else if (!assignment.equals(member.told)) {
      member.told = assignment;
      member.actor.tell(new Command.Assign(assignment));
    }
  }

  /** A replica that is in sync with a log that was never written has nothing to do. */
  private boolean needsActor(PartitionId id, Assignment assignment) {
    boolean replicated = assignment.info().replicas().size() > 1;
    return !assignment.isInSync()
        || (dormant.contains(id.folder())
            && (replicated || Upkeep.isNeededBy(assignment.settings()) || cools(id, assignment)));
  }

  private boolean cools(PartitionId id, Assignment assignment) {
    return host.cold().isPresent()
        && host.cold().get().ageMs(id, assignment.settings()).isPresent();
  }

  private void delete(PartitionId id) {
    var member = members.remove(id);
    if (member != null) {
      track(id.folder(), end(member, absent(id)).thenRun(() -> forget(member)));
    } else if (dormant.remove(id.folder())) {
      deleteFolder(id.folder());
    }
  }

  private synchronized void forget(Member member) {
    handles.remove(member.files);
    member.stop();
  }

  /** A crash can come between a topic's deletion and that of its files. */
  private void deleteOrphans(CatalogState state) {
    var orphans = new TreeSet<>(dormant);
    state
        .topics()
        .forEach(topic -> topic.partitionIds().forEach(id -> orphans.remove(id.folder())));
    dormant.removeAll(orphans);
    orphans.forEach(this::deleteFolder);
  }

  private void deleteFolder(String folder) {
    Runnable delete =
        () -> {
          try {
            LogHandle.deleteFolder(host, folder);
          } catch (IOException e) {
            LoggerFactory.getLogger(Roster.class)
                .warn("The files of a deleted log stay in {} until the next start", folder, e);
          }
        };
    track(folder, CompletableFuture.runAsync(delete, host.stage().executor(Lane.DISK)));
  }

  private void track(String folder, CompletableFuture<Void> deletion) {
    deletions.put(folder, deletion);
    var unused = deletion.thenRun(() -> untrack(folder, deletion));
  }

  private synchronized void untrack(String folder, CompletableFuture<Void> deletion) {
    deletions.remove(folder, deletion);
  }

  private static CompletableFuture<Void> end(Member member, Fault why) {
    var ended = new CompletableFuture<Void>();
    member.actor.tell(new Command.Close(why, ended));
    return ended;
  }

  private Fault absent(PartitionId id) {
    if (closed) {
      return Command.Close.engineClosed();
    }
    if (followed.partition(id).isPresent()) {
      return Assignment.notLeader(id);
    }
    return followed.topic(id.topicId()).isPresent()
        ? new Fault(Kind.NOT_FOUND, "Partition " + id + " does not exist.")
        : new Fault(Kind.NOT_FOUND, "Topic '" + id.topic() + "' was deleted.");
  }

  private static List<Optional<NodeAddress>> addressesIn(CatalogState state) {
    return state.nodes().stream().map(NodeInfo::address).toList();
  }

  private static CompletableFuture<Void> allOf(Collection<CompletableFuture<Void>> stages) {
    return CompletableFuture.allOf(stages.toArray(CompletableFuture<?>[]::new));
  }
}
