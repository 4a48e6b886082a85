package dev.suvanto.actors.catalog;

import dev.suvanto.actors.catalog.Message.Follow;
import dev.suvanto.actors.catalog.Message.Footing;
import dev.suvanto.actors.catalog.Message.Hint;
import dev.suvanto.actors.catalog.Message.Seek;
import dev.suvanto.actors.catalog.raft.RaftFiles;
import dev.suvanto.actors.catalog.raft.StoredLog;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.persistence.storage.Folder;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Carries the catalog on a node that has a network: first its admission, then the member. */
final class MemberActor implements Actor<Command> {
  private static final Duration TICK = Duration.ofMillis(Balancer.ROUND_MS);

  private final Stage stage;
  private final Ref<Command> self;
  private final Folder folder;
  private final long reservedBytes;
  private final MemberSettings settings;
  private final Desk desk;
  private final Peers peers;
  private final UUID identityIfNew;
  private final Set<NodeAddress> asked = new TreeSet<>();
  private @Nullable StoredLog stored;
  private @Nullable Admission admission;
  private @Nullable Member member;
  private @Nullable Cancellable tick;
  private long admitByMs;
  private long nextWarningMs;
  private long handOverByMs = Long.MAX_VALUE;
  private boolean closing;
  private boolean clean;
  private boolean ended;

  MemberActor(
      Stage stage,
      Ref<Command> self,
      Folder folder,
      long reservedBytes,
      MemberSettings settings,
      Desk desk,
      Peers peers) {
    this.stage = stage;
    this.self = self;
    this.folder = folder;
    this.reservedBytes = reservedBytes;
    this.settings = settings;
    this.desk = desk;
    this.peers = peers;
    identityIfNew = randomId();
  }

  @Override
  public void receive(Command command) {
    if (ended) {
      // Whoever takes this node for the leader must not wait for it.
      if (command instanceof Command.Received received && asksForAnswer(received.message())) {
        peers.send(received.from(), stranger(Footing.NONE, Optional.empty()));
      }
      return;
    }
    try {
      if (member == null && admission == null) {
        readFiles();
      }
      handle(command);
      advance();
    } catch (IOException e) {
      onFailure(e);
    }
  }

  @Override
  public void failed(Command command, RuntimeException fault) {
    onFailure(fault);
  }

  @Override
  public void stopped() {
    end(CatalogFaults.closed());
  }

  private void readFiles() throws IOException {
    stored = new StoredLog(folder, desk.hasLogs());
    var standing = stored.standing();
    admission = new Admission(standing, stored.isLoneNode(), settings, peers.self());
    standing.clusterId().ifPresent(peers::belongTo);
    standing.addresses().forEach(peers::learn);
    admitByMs = nowMs() + settings.graceMs();
    nextWarningMs = nowMs() + settings.callTimeoutMs();
  }

  private void handle(Command command) throws IOException {
    if (command instanceof Command.Step step) {
      step.task().run();
    } else if (command instanceof Command.Received received) {
      onMessage(received.from(), received.message());
    } else if (command instanceof Command.LinkChanged link) {
      peers.heard(link.event());
      asked.remove(link.event().peer());
      if (member != null) {
        member.onLink(link.event(), nowMs());
      }
    } else if (command instanceof Command.Watch watch) {
      desk.watch(watch.watcher());
    } else if (command instanceof Command.Unwatch unwatch) {
      desk.unwatch(unwatch.watcher());
    } else if (command instanceof Command.HandOver) {
      handOverByMs = Math.min(handOverByMs, nowMs() + settings.handOverTimeoutMs());
    } else if (command instanceof Command.Close close) {
      closing = true;
      clean = close.clean();
    }
  }

  private void onMessage(NodeAddress from, Message message) throws IOException {
    if (member != null) {
      member.onMessage(from, message, nowMs());
    } else if (admission != null && stored != null) {
      if (message instanceof Hint hint) {
        admission.heard(from, hint);
      } else if (asksForAnswer(message)) {
        peers.send(from, stranger(admission.footing(), stored.standing().clusterId()));
      }
    }
  }

  private static boolean asksForAnswer(Message message) {
    return message instanceof Seek || message instanceof Follow;
  }

  private Hint stranger(Footing footing, Optional<UUID> clusterId) {
    var identity = stored == null ? identityIfNew : stored.identity().orElse(identityIfNew);
    return new Hint(identity, footing, clusterId, Optional.empty(), 0);
  }

  private void advance() throws IOException {
    if (admission != null && stored != null && !closing) {
      admit(admission, stored);
    }
    if (member != null) {
      member.advance(nowMs());
    }
    boolean handingOver = handOverByMs != Long.MAX_VALUE && !desk.handedOver.isDone();
    if (handingOver && (member == null || nowMs() >= handOverByMs || member.hasHandedOver())) {
      desk.handedOver.complete(null);
    }
    if (closing && (member == null || !member.hasCallsToFinish())) {
      close();
    } else if (member == null || handingOver || member.busy()) {
      armTick();
    }
  }

  private void admit(Admission judge, StoredLog log) throws IOException {
    if (judge.asksPeers() && !peers.areFound()) {
      // Having nobody to ask yet does not mean that there is no other cluster.
      admitByMs = nowMs() + settings.graceMs();
      warn(
          "This node has not started yet, as it cannot tell which cluster the other members belong to until its ActorSystem has joined a Pekko Cluster. Check pekko.cluster.seed-nodes.");
      return;
    }
    var seeds = peers.given();
    var verdict = judge.judge(seeds, peers::outage, nowMs() >= admitByMs);
    if (verdict == Admission.Verdict.WAIT) {
      seeds.stream().filter(asked::add).forEach(seed -> peers.send(seed, new Seek()));
      var awaited = judge.awaited(seeds);
      if (!awaited.isEmpty()) {
        warn(
            "This node waits to found a cluster: its directory is empty, and the seeds %s have not said whether they belong to one. If the cluster is new, start them, or take them out of the seeds. If this node has lost its data, start it without suvanto.cluster.found (--found) to rejoin."
                .formatted(awaited));
      }
      return;
    }
    var files = RaftFiles.open(log, identityIfNew, reservedBytes);
    try {
      var standing = files.standing();
      if (verdict == Admission.Verdict.FOUND) {
        files.foundCluster();
        standing = standing.in(Optional.empty());
      }
      if (!files.makeRoom(0) && files.run() == 1) {
        throw CatalogFaults.diskFull(folder);
      }
      // The run must be durable before a proposal names it.
      files.record(standing);
    } catch (IOException | RuntimeException e) {
      files.close();
      throw e;
    }
    Executor steps = task -> self.tell(new Command.Step(task));
    var council = new Council(stage, steps, folder, reservedBytes, settings, peers, files);
    var first = new Proposal.Id(files.identity(), files.run(), 0);
    member = new Member(desk, peers, council, settings, first, randomId(), nowMs());
    admission = null;
    stored = null;
  }

  private void warn(String why) {
    if (nowMs() >= nextWarningMs) {
      nextWarningMs = nowMs() + settings.callTimeoutMs();
      LoggerFactory.getLogger(MemberActor.class).warn(why);
    }
  }

  private void close() {
    try {
      if (member != null && clean) {
        member.recordCleanStop();
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(MemberActor.class)
          .warn("This stop could not be recorded, so it will count as an unclean one", e);
    }
    end(CatalogFaults.closed());
  }

  private void onFailure(Throwable cause) {
    if (member == null || !desk.started.isDone()) {
      end(CatalogFaults.unusable(folder, cause));
    } else {
      member.onFailure(cause, nowMs());
      armTick();
    }
  }

  private void end(Fault reason) {
    ended = true;
    if (tick != null) {
      tick.cancel();
    }
    desk.calls.shut(reason);
    if (member != null) {
      member.stop();
      member = null;
    }
    desk.shut(reason);
  }

  private void armTick() {
    if (tick == null) {
      tick = stage.clock().schedule(TICK, () -> self.tell(new Command.Step(this::onTick)));
    }
  }

  private void onTick() {
    tick = null;
    if (member != null) {
      member.review(nowMs());
    }
  }

  private long nowMs() {
    return stage.clock().monotonicMs();
  }

  private UUID randomId() {
    return new UUID(stage.random().nextLong(), stage.random().nextLong());
  }
}
