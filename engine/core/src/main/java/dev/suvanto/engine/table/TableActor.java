package dev.suvanto.engine.table;

import dev.suvanto.actors.stage.Actor;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Ref;
import dev.suvanto.engine.Failures;
import dev.suvanto.engine.table.RecordRun.Filter;
import dev.suvanto.engine.table.Replay.Heard;
import dev.suvanto.engine.table.Replay.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The one writer of a topic's table. It keeps a {@link Replay} going, and shows readers its
 * contents once they have loaded. When it has to start over, readers keep the old contents until
 * the new are whole. It runs no code of the user's.
 */
final class TableActor implements Actor<TableActor.Command> {
  /** A sweep costs the whole table, so a large one gathers retention for a millisecond per this. */
  private static final int KEYS_PER_EXPIRY_MS = 1_000;

  sealed interface Command permits Request, Heard, CatalogChanged, Expire, Resume {}

  private record CatalogChanged() implements Command {}

  private record Expire() implements Command {}

  /** Goes on with something that was waiting for an answer or a timer. */
  private record Resume(Runnable step) implements Command {}

  private final TopicSource source;
  private final SharedTable table;
  private final Ref<Command> self;
  private final Waiters waiters;
  private final Subscribers subscribers = new Subscribers();
  private final Cancellable watch;
  private @Nullable Ref<HistoryActor.Command> history;
  private @Nullable Replay replay;
  private @Nullable Contents shown;
  private @Nullable Cancellable expiry;

  TableActor(TopicSource source, SharedTable table, Ref<Command> self) {
    this.source = source;
    this.table = table;
    this.self = self;
    waiters = new Waiters(source, step -> self.tell(new Resume(step)), this::replay);
    watch = source.catalog().watch(state -> self.tell(new CatalogChanged()));
  }

  @Override
  public void receive(Command command) {
    if (table.hasEnded()) {
      return;
    }
    try {
      if (command instanceof Heard heard) {
        onHeard(heard);
      } else if (command instanceof Request request) {
        onRequest(request);
      } else if (command instanceof Resume resume) {
        resume.step().run();
      } else if (command instanceof Expire) {
        onExpire();
      } else if (replay != null && hasGrown()) {
        restart(false);
      }
    } catch (RuntimeException | OutOfMemoryError failure) {
      // A table too large for the heap is the user's to hear of; Pekko would end the JVM.
      release();
      table.end(source.explain("has stopped", failure));
    }
  }

  @Override
  public void stopped() {
    release();
    table.end(Failures.closed());
  }

  private void onRequest(Request request) {
    boolean restarts = replay == null || hasGrown();
    if (restarts) {
      restart(false);
    }
    if (request instanceof Request.Subscribe subscribe) {
      subscribers.add(subscribe, shown);
    } else if (request instanceof Request.Reach reach) {
      waiters.reach(reach);
    } else if (request instanceof Request.ReadHistory read) {
      onReadHistory(read);
    } else if (request instanceof Request.CatchUp catchUp) {
      if (restarts) {
        waiters.awaitLoad(catchUp);
      } else {
        waiters.catchUp(catchUp);
      }
    }
  }

  /** The table catches up first, to know whether a key can be outside its own partition. */
  private void onReadHistory(Request.ReadHistory read) {
    if (history == null) {
      var name = "history-" + source.topic().name();
      history = source.stage().spawn(name, Lane.DISK, ref -> new HistoryActor(source, ref));
    }
    var reader = history;
    var caughtUp = new CompletableFuture<Contents>();
    caughtUp.whenComplete(
        (contents, failure) -> {
          if (failure == null) {
            reader.tell(new HistoryActor.Read(read, contents.layout));
          } else {
            read.answer().completeExceptionally(failure);
          }
        });
    waiters.catchUp(new Request.CatchUp(caughtUp));
  }

  private void onHeard(Heard heard) {
    var current = heard.replay();
    if (current != replay || (shown != null && current.sitsOut(heard.event()))) {
      return;
    }
    var contents = current.contents();
    var changes = contents == shown && subscribers.any() ? new ArrayList<RawChange>() : null;
    var verdict = current.hear(heard.event(), changes);
    if (changes != null) {
      subscribers.tell(changes);
    }
    if (verdict != Verdict.GOES_ON) {
      restart(verdict == Verdict.SCATTERED || contents.layout.scattered());
    } else if (contents == shown) {
      waiters.onProgress(heard.event().partition());
      if (contents.needsExpiry() && expiry == null) {
        var delay = Duration.ofMillis(contents.size() / KEYS_PER_EXPIRY_MS);
        expiry = source.stage().clock().schedule(delay, () -> self.tell(new Expire()));
      }
    } else if (current.isLoaded()) {
      show(contents);
    }
  }

  private void show(Contents contents) {
    if (contents.needsExpiry()) {
      contents.expire();
    }
    contents.share();
    var before = shown != null && subscribers.any() ? shown.snapshot() : null;
    shown = contents;
    table.show(contents);
    if (before != null) {
      subscribers.tellDifference(before, contents.snapshot());
    }
    subscribers.admitEarly(contents);
    waiters.onLoaded();
  }

  private void onExpire() {
    expiry = null;
    var contents = replay().contents();
    if (contents == shown && contents.needsExpiry()) {
      var before = subscribers.any() ? contents.snapshot() : null;
      contents.expire();
      if (before != null) {
        subscribers.tellDifference(before, contents.snapshot());
      }
    }
  }

  private boolean hasGrown() {
    return source.partitionCount() != replay().contents().layout.partitions();
  }

  private void restart(boolean scattered) {
    if (replay != null) {
      replay.cancel();
    }
    var layout = new Layout(source.partitionCount(), scattered);
    replay = new Replay(source, layout, Filter.ALL, self::tell).start();
    waiters.onRestart();
  }

  private Replay replay() {
    if (replay == null) {
      throw new IllegalStateException("The table has not started");
    }
    return replay;
  }

  private void release() {
    if (replay != null) {
      replay.cancel();
    }
    replay = null;
    shown = null;
    watch.cancel();
    waiters.cancel();
    if (expiry != null) {
      expiry.cancel();
    }
    if (history != null) {
      history.stop();
    }
  }
}
