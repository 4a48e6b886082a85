package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.Change.CreateTopic;
import dev.suvanto.actors.catalog.NodeChange.Register;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Address;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** What the catalog's actor shares with its callers. Only the actor calls the methods. */
final class Desk {
  /** One subscription. The same address may have several. */
  static final class Watcher {
    private final Address<CatalogState> address;

    Watcher(Address<CatalogState> address) {
      this.address = address;
    }
  }

  final Calls calls;
  final Barrier barrier = new Barrier();
  final ProducerIds producerIds = new ProducerIds();
  final CompletableFuture<NodeSession> started = new CompletableFuture<>();
  final CompletableFuture<Void> handedOver = new CompletableFuture<>();
  final CompletableFuture<Void> drained = new CompletableFuture<>();
  volatile CatalogState state = CatalogState.EMPTY;
  volatile boolean inTouch;

  private final List<CreateTopic> internalTopics;
  private final List<String> logFolders;
  private final Set<Watcher> watchers = new LinkedHashSet<>();

  Desk(int maxWaiting, List<CreateTopic> internalTopics, List<String> logFolders) {
    calls = new Calls(maxWaiting);
    this.internalTopics = internalTopics;
    this.logFolders = logFolders;
  }

  /** Whether the storage holds logs, so that there has to be a catalog. */
  boolean hasLogs() {
    return !logFolders.isEmpty();
  }

  void watch(Watcher watcher) {
    watchers.add(watcher);
    if (state != CatalogState.EMPTY) {
      watcher.address.tell(state);
    }
  }

  void unwatch(Watcher watcher) {
    watchers.remove(watcher);
  }

  void publish(CatalogState next) {
    if (next.version() > state.version()) {
      state = next;
      for (var watcher : watchers) {
        watcher.address.tell(next);
      }
    }
  }

  /** The changes of a node's first proposal. */
  List<Change> opening(Register register) {
    var changes = new ArrayList<Change>(List.of(register, ProducerIds.TAKE_BLOCK));
    changes.addAll(internalTopics);
    return changes;
  }

  int internalPartitions() {
    return internalTopics.stream().mapToInt(CreateTopic::partitions).sum();
  }

  /** Throws a {@link Fault} unless the node may start, now that its opening has been applied. */
  void checkOpening(List<Outcome> outcomes, CatalogState after) {
    for (var outcome : outcomes) {
      if (outcome.refusal() != null) {
        throw outcome.refusal();
      }
    }
    for (var log : logFolders) {
      if (!after.explains(log)) {
        throw CatalogFaults.unexplained(log);
      }
    }
  }

  void start(NodeInfo node, CatalogState opened) {
    producerIds.refill(opened);
    publish(opened);
    started.complete(node.session());
  }

  /** Fails the start, unless it is over, and every call that waits or is made later. */
  void shut(Fault reason) {
    calls.shut(reason);
    barrier.shut(reason);
    started.completeExceptionally(reason);
    calls.failAll(reason);
    handedOver.complete(null);
    drained.complete(null);
  }
}
