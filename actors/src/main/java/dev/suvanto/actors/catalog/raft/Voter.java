package dev.suvanto.actors.catalog.raft;

import dev.suvanto.actors.stage.Stage;
import io.microraft.MembershipChangeMode;
import io.microraft.QueryPolicy;
import io.microraft.RaftConfig;
import io.microraft.RaftEndpoint;
import io.microraft.RaftNode;
import io.microraft.RaftNodeStatus;
import io.microraft.executor.RaftNodeExecutor;
import io.microraft.model.message.AppendEntriesSuccessResponse;
import io.microraft.model.message.RaftMessage;
import io.microraft.statemachine.StateMachine;
import io.microraft.transport.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of this node's seat in the Raft group. It has no thread or port of its own: it belongs to
 * one actor, which runs its steps, and it may wait for the disk in any of them. Its stages complete
 * in those steps, and never once it has stopped.
 */
public final class Voter {
  private static final int HEARTBEAT_TIMEOUT_SECONDS = 3;
  private static final int ELECTION_TIMEOUT_MS = 300;
  private static final int MAX_ELECTION_TIMEOUT_MS = 3_000;
  private static final int MAX_STAGGER_MS = 60;
  private static final int MAX_ENTRIES_LEFT_BY_A_START = 64;
  private static final Object BARRIER = new Object();

  /**
   * In a cluster, snapshots are taken at the multiples of this index, and nowhere else. MicroRaft
   * 0.9 keeps the tenth of this many entries before a snapshot. If an earlier snapshot is closer
   * than that, it takes entries that are gone for kept, and can never again serve a seat that needs
   * one of them.
   */
  static final int SNAPSHOT_EVERY = 1_000;

  private static final int LONE_SNAPSHOT_EVERY = 10_000;

  private final Stage stage;
  private final RaftFiles files;
  private final Executor steps;
  private final @Nullable Consumer<Envelope> post;
  private final RaftTime time;
  private final RaftNode node;
  private final Map<Seat, Long> stored = new HashMap<>();
  private @Nullable Throwable failure;
  private long appliedIndex;
  private int establishedTerm = -1;
  private int lastLedTerm;
  private boolean replayedMuch;
  private boolean stopped;

  private Voter(
      Stage stage,
      RaftFiles files,
      Executor steps,
      Replica replica,
      byte[] opening,
      @Nullable Consumer<Envelope> post) {
    this.stage = stage;
    this.files = files;
    this.steps = task -> steps.execute(() -> run(task));
    this.post = post;
    time = new RaftTime(stage.clock(), this.steps);
    replayedMuch = files.contents.entries.size() > MAX_ENTRIES_LEFT_BY_A_START;
    lastLedTerm = files.contents.term;
    node =
        RaftNode.newBuilder()
            .setGroupId(Envelope.GROUP)
            .setConfig(config(post == null ? LONE_SNAPSHOT_EVERY : SNAPSHOT_EVERY))
            .setRestoredState(files.contents.restored())
            .setStore(files.store)
            .setModelFactory(LogFormat.MODELS)
            .setTransport(new Post())
            .setExecutor(new Steps())
            .setStateMachine(new Machine(replica, opening))
            .setClock(time.withZone(ZoneOffset.UTC))
            .setRandom(new Random(stage.random().nextLong()))
            .build();
  }

  private static RaftConfig config(int snapshotEvery) {
    return RaftConfig.newBuilder()
        .setCommitCountToTakeSnapshot(snapshotEvery)
        .setAppendEntriesRequestBatchSize(64)
        .setLeaderHeartbeatPeriodSecs(1)
        .setLeaderHeartbeatTimeoutSecs(HEARTBEAT_TIMEOUT_SECONDS)
        .setLeaderElectionTimeoutMillis(ELECTION_TIMEOUT_MS)
        .setTransferSnapshotsFromFollowersEnabled(false)
        .build();
  }

  /**
   * Leads a group of one, with no time having to pass. The stored entries are applied, then {@code
   * opening}, which shares the one write that a start needs.
   *
   * @param steps runs tasks in order, as messages of the owning actor
   */
  public static Voter alone(
      Stage stage, RaftFiles files, Executor steps, Replica replica, byte[] opening) {
    var voter = new Voter(stage, files, steps, replica, opening, null);
    voter.require(voter.node.start());
    return voter;
  }

  /** Takes part in a cluster's group, whose other seats are reached by {@code post}. */
  public static Voter among(
      Stage stage, RaftFiles files, Executor steps, Replica replica, Consumer<Envelope> post) {
    var voter = new Voter(stage, files, steps, replica, new byte[0], post);
    // An only voter that has learners would otherwise wait for its first heartbeat.
    voter.require(voter.node.start().thenRun(voter::hurryIfOnlyVoter));
    return voter;
  }

  public void receive(Envelope envelope) {
    if (envelope.message() instanceof AppendEntriesSuccessResponse success
        && success.getTerm() == term()) {
      stored.merge(envelope.from(), success.getLastLogIndex(), Math::max);
    }
    node.handle(envelope.message());
  }

  public int term() {
    return node.getTerm().getTerm();
  }

  public Optional<Seat> leader() {
    return Optional.ofNullable((Seat) node.getTerm().getLeaderEndpoint());
  }

  /** Whether it leads, and has applied all that earlier leaders committed. */
  public boolean leads() {
    return establishedTerm == term() && leader().equals(files.seat()) && !ended();
  }

  /** The leader's link is down, so its time-out need not be waited for. */
  public void suspectLeader() {
    // The pause keeps two followers from standing at the same moment and splitting the vote.
    time.leap(HEARTBEAT_TIMEOUT_SECONDS * 1_000L, stage.random().nextInt(MAX_STAGGER_MS));
  }

  /** Completes once the entry is durable on a majority and has been applied here. */
  public CompletionStage<?> propose(byte[] entry) {
    return node.replicate(entry);
  }

  /** Completes once a majority has confirmed, since this call, that this seat still leads. */
  public CompletionStage<?> confirmLead() {
    return node.query(BARRIER, QueryPolicy.LINEARIZABLE, Optional.empty(), Optional.empty());
  }

  /** As they were last committed. */
  public Members members() {
    return Members.of(node.getCommittedMembers());
  }

  public boolean isChangingMembers() {
    return node.getStatus() != RaftNodeStatus.ACTIVE;
  }

  public CompletionStage<?> addLearner(Seat seat) {
    return change(seat, MembershipChangeMode.ADD_LEARNER);
  }

  public CompletionStage<?> promote(Seat seat) {
    return change(seat, MembershipChangeMode.ADD_OR_PROMOTE_TO_FOLLOWER);
  }

  public CompletionStage<?> remove(Seat seat) {
    return change(seat, MembershipChangeMode.REMOVE_MEMBER);
  }

  /** On the leader: whether that seat has stored all that has been applied. */
  public boolean hasCaughtUp(Seat seat) {
    return stored.getOrDefault(seat, -1L) >= appliedIndex;
  }

  /** On the leader: whether that seat has the whole log, so that it could take over at once. */
  public boolean couldSucceed(Seat seat) {
    return stored.getOrDefault(seat, -1L) >= files.contents.lastIndex();
  }

  public CompletionStage<?> resignTo(Seat heir) {
    return node.transferLeadership(heir);
  }

  /**
   * Replaces the applied entries by a snapshot if they outweigh it, slowed this start, or have
   * eaten into the reserve. Only for a voter that is {@link #alone}, between proposals.
   */
  public void trim() {
    if (replayedMuch || files.needSnapshot()) {
      replayedMuch = false;
      require(node.takeSnapshot());
    }
  }

  /** Ends this run if the stage fails. */
  public void require(CompletionStage<?> outcome) {
    var unused =
        outcome.whenComplete(
            (done, cause) -> {
              if (cause != null) {
                fail(cause);
              }
            });
  }

  /** What ended this run, if anything has. What was being proposed may or may not be stored. */
  public @Nullable Throwable failure() {
    var unstored = files.store.failure();
    return unstored != null ? unstored : failure;
  }

  /** Whether MicroRaft has shut this seat down, as it does after its removal or a failure. */
  public boolean ended() {
    return node.getStatus() == RaftNodeStatus.TERMINATED;
  }

  /** Whether this seat has applied its own removal. */
  public boolean wasRemoved() {
    return ended() && members().isPast(files.contents.self);
  }

  /** Writes nothing, and leaves the files open. */
  public void stop() {
    stopped = true;
    time.stop();
  }

  private CompletionStage<?> change(Seat seat, MembershipChangeMode mode) {
    return node.changeMembership(seat, mode, node.getCommittedMembers().getLogIndex());
  }

  private void hurryIfOnlyVoter() {
    if (leader().isEmpty() && node.getEffectiveMembers().getVotingMembers().size() == 1) {
      suspectLeader();
    }
  }

  private void run(Runnable task) {
    try {
      if (!stopped && failure() == null) {
        task.run();
        lastLedTerm = leader().isPresent() ? term() : lastLedTerm;
      }
    } catch (RuntimeException e) {
      fail(e);
    }
  }

  private void fail(Throwable cause) {
    if (failure == null) {
      failure = cause;
    }
  }

  private final class Post implements Transport {
    @Override
    public void send(RaftEndpoint target, RaftMessage message) {
      try {
        // A vote or an entry must be durable before anyone hears of it.
        files.store.flush();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      if (post != null) {
        post.accept(new Envelope((Seat) target, files.contents.founder, message));
      }
    }

    @Override
    public boolean isReachable(RaftEndpoint endpoint) {
      // Asked only about fetching snapshots from followers, which is switched off.
      return false;
    }
  }

  private final class Steps implements RaftNodeExecutor {
    @Override
    public void execute(Runnable task) {
      steps.execute(task);
    }

    @Override
    public void submit(Runnable task) {
      execute(task);
    }

    @Override
    public void schedule(Runnable task, long delay, TimeUnit unit) {
      // Timers are for heartbeats, elections and reports. A lone voter needs none of them, and
      // arming them would keep an idle engine busy.
      if (post != null) {
        time.schedule(task, unit == TimeUnit.MILLISECONDS ? patient(delay) : unit.toMillis(delay));
      }
    }

    /** Each election that fails gives the next more time, or slow disks could fail them all. */
    private long patient(long delayMs) {
      long elections = leader().isPresent() ? 1 : Math.max(1, term() - lastLedTerm);
      return delayMs * Math.min(elections, MAX_ELECTION_TIMEOUT_MS / ELECTION_TIMEOUT_MS);
    }
  }

  private final class Machine implements StateMachine {
    private final Replica replica;
    private final byte[] opening;
    private byte @Nullable [] ownOpening;
    private int openedTerm;

    Machine(Replica replica, byte[] opening) {
      this.replica = replica;
      this.opening = opening;
    }

    @Override
    public Object runOperation(long index, Object operation) {
      // MicroRaft would swallow an exception and go on, with this replica unlike the others.
      try {
        if (failure == null && operation instanceof byte[] entry) {
          appliedIndex = index;
          establishedTerm = entry == ownOpening ? openedTerm : establishedTerm;
          if (entry.length > 0) {
            replica.apply(entry);
          }
        }
      } catch (RuntimeException e) {
        fail(e);
      }
      return index;
    }

    @Override
    public void takeSnapshot(long index, Consumer<Object> chunks) {
      if (failure != null) {
        throw new IllegalStateException("A replica that missed an entry has no snapshot", failure);
      }
      chunks.accept(replica.snapshot());
    }

    @Override
    public void installSnapshot(long index, List<Object> chunks) {
      try {
        replica.restore((byte[]) chunks.get(0));
      } catch (RuntimeException e) {
        fail(e);
      }
    }

    @Override
    public Object getNewTermOperation() {
      stored.clear();
      openedTerm = term();
      ownOpening = opening.clone();
      return ownOpening;
    }
  }
}
