package dev.suvanto.actors.catalog.raft;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.persistence.storage.DiskFullException;
import dev.suvanto.persistence.storage.Folder;
import io.microraft.RaftConfig;
import io.microraft.RaftNode;
import io.microraft.executor.RaftNodeExecutor;
import io.microraft.statemachine.StateMachine;
import java.io.Closeable;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One run of this node's member of the Raft group. It has no thread or port of its own: it belongs
 * to one actor, which runs its steps, and it may wait for the disk in any of them.
 */
public final class Voter implements Closeable {
  private static final RaftConfig CONFIG =
      RaftConfig.newBuilder().setCommitCountToTakeSnapshot(10_000).build();

  private static final int MIN_BYTES_WORTH_A_SNAPSHOT = 64 << 10;
  private static final int MAX_ENTRIES_LEFT_BY_A_START = 64;

  private final MirroredFile file;
  private final Contents contents;
  private final long reservedBytes;
  private final FileRaftStore store;
  private @Nullable RaftNode node;
  private @Nullable Throwable failure;
  private boolean replayedMuch;
  private boolean closed;

  private Voter(MirroredFile file, Contents contents, long reservedBytes) {
    this.file = file;
    this.contents = contents;
    this.reservedBytes = reservedBytes;
    store = new FileRaftStore(file, contents);
    replayedMuch = contents.entries.size() > MAX_ENTRIES_LEFT_BY_A_START;
  }

  /**
   * Recovers the log or, in an empty folder, founds a group of one.
   *
   * @throws Fault if the files are damaged, missing though they {@code mustExist}, or of another
   *     format
   */
  public static Voter open(Folder folder, boolean mustExist, UUID identityIfNew, long reservedBytes)
      throws IOException {
    var recovered = new Recovery(folder, mustExist);
    var weakness = recovered.weakness();
    if (weakness.isPresent()) {
      LoggerFactory.getLogger(Voter.class).warn("{} It is being rewritten.", weakness.get());
    }
    var payloads = recovered.best.payloads;
    var contents = payloads.isEmpty() ? new Contents(identityIfNew) : Contents.decode(payloads);
    contents.run++;
    return new Voter(MirroredFile.open(folder, recovered), contents, reservedBytes);
  }

  /** The same for as long as the files last. */
  public UUID identity() {
    return contents.self.identity();
  }

  /** Higher than in any earlier run whose entries were stored. The first is 1. */
  public long run() {
    return contents.run;
  }

  /**
   * Takes the lead, with no time having to pass. The stored entries are applied, then {@code
   * opening}, which shares the one write that a start needs.
   *
   * @param steps runs tasks in order, as messages of the owning actor
   */
  public void start(Stage stage, Executor steps, Replica replica, byte[] opening) {
    node =
        RaftNode.newBuilder()
            .setGroupId("catalog")
            .setConfig(CONFIG)
            .setRestoredState(contents.restored())
            .setStore(store)
            .setModelFactory(Contents.MODELS)
            .setTransport(new Isolated())
            .setExecutor(new Steps(steps))
            .setStateMachine(new Machine(replica, opening))
            .setClock(new MonotonicClock(stage.clock()).withZone(ZoneOffset.UTC))
            .setRandom(new Random(stage.random().nextLong()))
            .build();
    observe(node.start());
  }

  /**
   * Makes room for this many more bytes, besides the reserve.
   *
   * @throws DiskFullException if there is none, which does the voter no harm
   */
  public void makeRoom(long bytes) throws IOException {
    file.reserve(file.usedBytes() + bytes + reservedBytes);
  }

  /** Has the entry applied once it is durable, unless a {@link #failure} comes first. */
  public void propose(byte[] entry) {
    observe(running().replicate(entry));
  }

  /**
   * Replaces the entries by a snapshot if they outweigh it, slowed this start, or have eaten into
   * the reserve. Call it between proposals.
   */
  public void trim() {
    long snapshotBytes = contents.snapshot == null ? 0 : Contents.bytesOf(contents.snapshot).length;
    long entryBytes = file.usedBytes() - snapshotBytes;
    if (replayedMuch
        || entryBytes > Math.max(snapshotBytes, MIN_BYTES_WORTH_A_SNAPSHOT)
        || file.freeBytes() < reservedBytes / 2) {
      replayedMuch = false;
      observe(running().takeSnapshot());
    }
  }

  /** What ended this run, if anything has. What was being proposed may or may not be stored. */
  public @Nullable Throwable failure() {
    var stored = store.failure();
    return stored != null ? stored : failure;
  }

  /** Releases the files. Writes nothing, since all that was applied is durable. */
  @Override
  public void close() throws IOException {
    closed = true;
    file.close();
  }

  private RaftNode running() {
    if (node == null) {
      throw new IllegalStateException("The voter has not been started");
    }
    return node;
  }

  private void observe(CompletableFuture<?> outcome) {
    var unused =
        outcome.exceptionally(
            cause -> {
              fail(cause);
              return null;
            });
  }

  private void fail(Throwable cause) {
    if (failure == null) {
      failure = cause;
    }
  }

  private final class Steps implements RaftNodeExecutor {
    private final Executor steps;

    Steps(Executor steps) {
      this.steps = steps;
    }

    @Override
    public void execute(Runnable task) {
      steps.execute(
          () -> {
            try {
              if (!closed) {
                task.run();
              }
            } catch (RuntimeException e) {
              fail(e);
            }
          });
    }

    @Override
    public void submit(Runnable task) {
      execute(task);
    }

    @Override
    public void schedule(Runnable task, long delay, TimeUnit unit) {
      // Timers are for heartbeats, elections and reports. A lone voter needs none of them, and
      // arming them would keep an idle engine busy.
    }
  }

  private final class Machine implements StateMachine {
    private final Replica replica;
    private final byte[] opening;

    Machine(Replica replica, byte[] opening) {
      this.replica = replica;
      this.opening = opening;
    }

    @Override
    public Object runOperation(long index, Object entry) {
      // MicroRaft would swallow an exception and go on, with this replica unlike the others.
      try {
        if (failure == null) {
          replica.apply((byte[]) entry);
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
      replica.restore((byte[]) chunks.get(0));
    }

    @Override
    public Object getNewTermOperation() {
      return opening;
    }
  }
}
