package dev.suvanto.actors.partition;

import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.catalog.TopicSettings;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Ref;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Keeps the partition actors in step with the catalog. An actor starts with its first request, or
 * at once if its log has retention or compaction to look after. Thread-safe.
 */
final class Roster {
  private static final class Member {
    final Ref<Command> actor;
    final LogHandle files;
    private boolean stopped;

    Member(Ref<Command> actor, LogHandle files) {
      this.actor = actor;
      this.files = files;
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

  /** The folders from before this start that no actor has taken over. */
  private final Set<String> dormant;

  private CatalogState followed = CatalogState.EMPTY;
  private CompletableFuture<Void> deletions = CompletableFuture.completedFuture(null);
  private boolean closed;

  Roster(Host host, List<String> logFolders) {
    this.host = host;
    dormant = new TreeSet<>(logFolders);
  }

  void tell(PartitionId id, Command command) {
    var member = members.get(id);
    if (member == null && command instanceof Command.Request) {
      member = start(id);
    }
    if ((member == null || !member.offer(command)) && command instanceof Command.Request request) {
      request.refuse(absent(id));
    }
  }

  synchronized void follow(CatalogState state) {
    var before = followed;
    followed = state;
    for (var topicId : state.changedSince(before)) {
      var old = before.topic(topicId);
      var topic = state.topic(topicId);
      if (topic.isEmpty()) {
        old.ifPresent(deleted -> deleted.partitionIds().forEach(this::delete));
      } else if (old.isEmpty() || !settingsOf(old.get()).equals(settingsOf(topic.get()))) {
        configure(topic.get());
      }
    }
    if (before == CatalogState.EMPTY) {
      deleteOrphans(state);
    }
  }

  synchronized CompletionStage<Void> deletionsDone() {
    return deletions;
  }

  synchronized CompletionStage<Void> close() {
    closed = true;
    var ending = new ArrayList<>(List.of(deletions));
    members.values().forEach(member -> ending.add(end(member, false)));
    return CompletableFuture.allOf(ending.toArray(CompletableFuture<?>[]::new));
  }

  synchronized void release() {
    closed = true;
    members.clear();
    handles.forEach(LogHandle::abandon);
    handles.clear();
  }

  private synchronized @Nullable Member start(PartitionId id) {
    var topic = host.catalog().state().topic(id.topicId()).orElse(null);
    if (closed || topic == null || id.index() < 0 || id.index() >= topic.partitions().size()) {
      return null;
    }
    return members.computeIfAbsent(
        id,
        absent -> {
          dormant.remove(id.folder());
          var files = new LogHandle(id, topic.partitions().get(id.index()).leaderEpoch(), host);
          handles.add(files);
          Ref<Command> actor =
              host.stage()
                  .spawn(
                      "partition-" + id,
                      Lane.ENGINE,
                      self -> new PartitionActor(id, settingsOf(topic), host, files, self));
          return new Member(actor, files);
        });
  }

  private void configure(TopicInfo topic) {
    var settings = settingsOf(topic);
    for (var id : topic.partitionIds()) {
      var member = members.get(id);
      if (member != null) {
        member.actor.tell(new Command.Configure(settings));
      } else if (Upkeep.isNeededBy(settings) && dormant.contains(id.folder())) {
        start(id);
      }
    }
  }

  /**
   * Once partitions have been added, a key's tombstone may lie in another partition than its old
   * value. Purging it would bring that value back, so such a topic keeps its tombstones.
   */
  private static TopicSettings settingsOf(TopicInfo topic) {
    if (!topic.keysMoved()) {
      return topic.settings();
    }
    var keeping = new HashMap<>(topic.settings().overrides());
    keeping.put("delete.retention.ms", Long.toString(Long.MAX_VALUE));
    return TopicSettings.of(keeping);
  }

  private void delete(PartitionId id) {
    var member = members.remove(id);
    if (member != null) {
      track(end(member, true).thenRun(() -> forget(member)));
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
            host.storage().delete(folder);
          } catch (IOException e) {
            LoggerFactory.getLogger(Roster.class)
                .warn("The files of a deleted topic stay in {} until the next start", folder, e);
          }
        };
    track(CompletableFuture.runAsync(delete, host.stage().executor(Lane.DISK)));
  }

  private void track(CompletableFuture<Void> deletion) {
    deletions = CompletableFuture.allOf(deletions, deletion);
  }

  private static CompletableFuture<Void> end(Member member, boolean deleted) {
    var ended = new CompletableFuture<Void>();
    member.actor.tell(new Command.Close(deleted, ended));
    return ended;
  }

  private synchronized Fault absent(PartitionId id) {
    return closed
        ? new Fault(Fault.Kind.CLOSED, "The engine is closed.")
        : new Fault(Fault.Kind.NOT_FOUND, "Partition " + id + " does not exist, or was deleted.");
  }
}
