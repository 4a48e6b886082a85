package dev.suvanto.streams.state.local;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.partition.FetchRequest;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.Isolation;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.engine.Failures;
import dev.suvanto.streams.state.ByteStore.Row;
import dev.suvanto.streams.state.StateFailedException;
import dev.suvanto.streams.state.rows.Checkpoint;
import dev.suvanto.streams.state.rows.Layout;
import dev.suvanto.streams.state.rows.Rows;
import dev.suvanto.streams.state.rows.StorePart;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's copy of one partition of a store, and the actor that keeps it up with the changelog.
 * It runs on the handlers' lane, since a backend is users' code. Once it is restored its task
 * writes the rows, and the actor only saves them.
 *
 * <p>Local rows are trusted only as far as the changelog bears them out. They are dropped, and the
 * changelog read from its start, if they are damaged, come from another topic of the same name,
 * hold records that the log has since lost, or stop short of a tombstone that has been purged.
 */
final class Copy {
  private static final Logger LOG = LoggerFactory.getLogger(Copy.class);
  private static final Duration RETRY_DELAY = Duration.ofSeconds(1);
  private static final long UNKNOWN = Long.MAX_VALUE;

  /** Rows that hold all that the changelog has committed. */
  record Restored(Rows rows, PartitionId changelog, Checkpoint reached, long replayedRecords) {}

  private final Node node;
  private final StateSettings settings;
  private final StorePart part;
  private final Layout layout;
  private final ShelvedRows local;
  private final Ref<Runnable> self;
  private final CompletableFuture<Restored> restored = new CompletableFuture<>();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private final CompletionStage<Void> filesAreFree;
  private volatile boolean closing;

  private @Nullable PartitionId changelog;
  private @Nullable Checkpoint reached;
  private Cancellable pending = Cancellable.NOTHING;
  private Cancellable nextSave = Cancellable.NOTHING;

  /** Raised to disown every answer that is still to come. */
  private int round;

  private boolean restoring;
  private boolean rebuilt;
  private long targetOffset = UNKNOWN;
  private long replayedRecords;
  private long unsavedBytes;

  /** It touches the shelf only once {@code filesAreFree} has completed. */
  Copy(
      Node node,
      StateSettings settings,
      StorePart part,
      Layout layout,
      Shelf shelf,
      CompletionStage<Void> filesAreFree) {
    this.node = node;
    this.settings = settings;
    this.part = part;
    this.layout = layout;
    local = new ShelvedRows(part, layout, shelf);
    this.filesAreFree = filesAreFree;
    self = node.stage().spawn("state-" + part.store(), Lane.HANDLER, ref -> new Steps());
  }

  /** Keeps up with the changelog until it is restored or closed, and outlasts any trouble. */
  void follow() {
    self.tell(this::begin);
  }

  /** Reads to where the changelog ends after this call, and then stops reading. */
  CompletionStage<Restored> restore() {
    self.tell(
        () -> {
          restoring = true;
          begin();
        });
    return restored;
  }

  /** The task has written this much to the rows. */
  void wrote(long bytes) {
    self.tell(() -> saveIfDue(bytes));
  }

  /** Saves the rows and lets go of them. It does not fail. */
  CompletionStage<Void> close() {
    closing = true;
    self.tell(
        () -> {
          if (unsavedBytes > 0) {
            save();
          }
        });
    self.stop();
    return whenClosed();
  }

  boolean isClosing() {
    return closing;
  }

  CompletionStage<Void> whenClosed() {
    return filesAreFree.thenCompose(free -> closed);
  }

  private void begin() {
    disown();
    targetOffset = UNKNOWN;
    after(
        filesAreFree.thenCompose(free -> node.upToDate()),
        done -> {
          var topic = node.catalog().state().existingTopic(part.changelog());
          var id = topic.partition(part.partition());
          changelog = id;
          if (!local.isOpen()) {
            open();
          }
          if (reached != null && !reached.topicId().equals(id.topicId())) {
            rebuild("its changelog has been deleted and made anew");
          }
          if (!restoring) {
            fetch(true);
            return;
          }
          after(
              node.partitions().describe(id),
              status -> {
                targetOffset = status.highWatermark();
                fetch(false);
              });
        });
  }

  private void open() {
    try {
      var rows = local.open();
      reached = rows.checkpoint().orElse(null);
      if (reached == null && !rows.isEmpty()) {
        rebuild("it was kept in another layout");
      }
    } catch (IOException | StateFailedException e) {
      rebuild(e.getMessage());
    }
  }

  private void rebuild(@Nullable String why) {
    LOG.info("{} is rebuilt from its changelog, since the local copy will not do: {}", part, why);
    rebuilt = true;
    reached = null;
    local.startEmpty();
  }

  private void fetch(boolean waits) {
    var from = reached == null ? LogPosition.OLDEST : reached.next();
    var request = new FetchRequest(from, settings.fetchBytes(), Isolation.COMMITTED, waits);
    int asked = round;
    pending =
        node.partitions()
            .fetch(
                Objects.requireNonNull(changelog),
                request,
                result -> inRound(asked, () -> onAnswer(result)));
  }

  private void onAnswer(FetchResult result) {
    if (result instanceof FetchResult.Failed failed) {
      throw failed.fault();
    }
    if (!(result instanceof FetchResult.Fetched fetched)) {
      rebuild("it holds records that its changelog does not");
      begin();
      return;
    }
    long horizon = fetched.status().tombstoneHorizon();
    if (reached != null
        && horizon > Math.max(reached.tombstoneHorizon(), reached.next().offset())) {
      rebuild("it may have missed a deletion that compaction has purged");
      begin();
      return;
    }
    var id = Objects.requireNonNull(changelog);
    var now = new Checkpoint(id.topicId(), fetched.next(), horizon);
    reached = now;
    boolean done = now.next().offset() >= targetOffset;
    if (!done) {
      // It is read while this answer is taken in.
      fetch(true);
    }
    var held = local.rows();
    var changes = changesIn(fetched);
    held.write(changes, now);
    replayedRecords += changes.size();
    if (done) {
      restored.complete(new Restored(held, id, now, replayedRecords));
    }
    unsavedBytes += bytesOf(changes);
    if (done || !restoring) {
      saveIfDue(0);
    }
  }

  private List<Row> changesIn(FetchResult.Fetched fetched) {
    var changes = new ArrayList<Row>();
    for (var batch : fetched.batches()) {
      for (var record = batch.records(); record.next(); ) {
        if (record.offset() >= fetched.fromOffset()) {
          byte[] value =
              record.hasValue()
                  ? Layout.rowValue(
                      record.timestampMs(),
                      record.array(),
                      record.valueStart(),
                      record.valueLength())
                  : null;
          changes.add(
              new Row(layout.rowKeyOfLogged(Objects.requireNonNull(record.copyKey())), value));
        }
      }
    }
    return changes;
  }

  static long bytesOf(List<Row> rows) {
    long bytes = 0;
    for (var row : rows) {
      bytes += row.key().length + (row.value() == null ? 0 : row.value().length);
    }
    return bytes;
  }

  /** Saves once the tail is a good part of what a snapshot would hold, or has got old. */
  private void saveIfDue(long moreBytes) {
    unsavedBytes += moreBytes;
    if (!local.isOpen() || unsavedBytes == 0) {
      return;
    }
    if (unsavedBytes >= Math.max(settings.snapshotAfterBytes(), local.snapshotBytes() / 4)) {
      save();
    } else if (nextSave == Cancellable.NOTHING) {
      var delay = settings.snapshotInterval();
      nextSave = node.stage().clock().schedule(delay, () -> self.tell(this::save));
    }
  }

  private void save() {
    nextSave.cancel();
    nextSave = Cancellable.NOTHING;
    unsavedBytes = 0;
    local.save();
  }

  private <T> void after(CompletionStage<T> stage, Consumer<T> step) {
    int asked = round;
    stage.whenComplete(
        (result, failure) ->
            inRound(
                asked,
                () -> {
                  if (failure == null) {
                    step.accept(result);
                  } else {
                    onTrouble(failure);
                  }
                }));
  }

  private void inRound(int asked, Runnable step) {
    self.tell(
        () -> {
          if (asked == round && !closing) {
            step.run();
          }
        });
  }

  private void disown() {
    round++;
    pending.cancel();
  }

  private void onTrouble(Throwable trouble) {
    disown();
    if (restored.isDone()) {
      // The rows are the task's now, and it hears of their failure itself.
      LOG.warn("{} could not be saved: {}", part, trouble.toString());
      return;
    }
    boolean backendFailed = local.hasFailed();
    boolean mayHelp = backendFailed && !rebuilt;
    if (backendFailed) {
      local.discard();
      reached = null;
    } else if (local.isOpen()) {
      reached = local.rows().checkpoint().orElse(null);
    }
    if (mayHelp) {
      rebuilt = true;
      begin();
    } else if (restoring) {
      restored.completeExceptionally(trouble);
    } else {
      LOG.warn("{} cannot follow its changelog just now: {}", part, trouble.toString());
      int asked = round;
      pending = node.stage().clock().schedule(RETRY_DELAY, () -> inRound(asked, this::begin));
    }
  }

  private final class Steps implements Actor<Runnable> {
    @Override
    public void receive(Runnable step) {
      try {
        step.run();
      } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
        // Pekko would end the JVM for the errors.
        onTrouble(e);
      }
    }

    @Override
    public void stopped() {
      disown();
      nextSave.cancel();
      try {
        local.leave();
      } finally {
        restored.completeExceptionally(Failures.closed());
        closed.complete(null);
      }
    }
  }
}
