package dev.suvanto.engine.table;

import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.SuvantoException;
import dev.suvanto.actors.stage.Lane;
import dev.suvanto.actors.stage.Ref;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One topic's table as all its handles see it: the contents to read, and the way to its actor. No
 * request outlives it unanswered. Thread-safe.
 */
final class SharedTable {
  private final TopicSource source;

  /** The unanswered requests, each with the handle that made it. */
  private final Map<Request, Object> waiting = new LinkedHashMap<>();

  private @Nullable Ref<TableActor.Command> actor;
  private int handles;
  private volatile @Nullable Contents contents;
  private volatile @Nullable SuvantoException ending;

  SharedTable(TopicSource source) {
    this.source = source;
  }

  static RefusedException tooManyWaiting(String topic, TableSettings settings) {
    return new RefusedException(
        Reason.UNAVAILABLE,
        "The table of topic '%s' already has %d reads and subscriptions waiting. Wait for some to complete, or raise suvanto.table.max-waiting."
            .formatted(topic, settings.maxWaiting()));
  }

  /** Null until the table has loaded, and after it has ended. */
  @Nullable Contents contents() {
    return contents;
  }

  @Nullable SuvantoException ending() {
    return ending;
  }

  boolean hasEnded() {
    return ending != null;
  }

  synchronized void show(Contents loaded) {
    if (ending == null) {
      contents = loaded;
    }
  }

  /** Counts another handle, unless the table has ended. */
  synchronized boolean retain() {
    handles++;
    return ending == null;
  }

  /** Fails a handle's requests, and ends the table if it was the last. */
  void release(Object handle, SuvantoException why) {
    List<Request> own;
    boolean last;
    synchronized (this) {
      own =
          waiting.entrySet().stream()
              .filter(request -> request.getValue().equals(handle))
              .map(Map.Entry::getKey)
              .toList();
      last = --handles == 0;
      if (last && ending == null) {
        ending = why;
      }
    }
    own.forEach(request -> request.answer().completeExceptionally(why));
    if (last) {
      end(why);
    }
  }

  void submit(Request request, Object handle) {
    var answer = request.answer();
    var refusal = admit(request, handle);
    if (refusal == null) {
      answer.whenComplete((value, failure) -> forget(request));
    } else {
      answer.completeExceptionally(refusal);
    }
  }

  private synchronized @Nullable SuvantoException admit(Request request, Object handle) {
    if (ending != null) {
      return ending;
    }
    // Without its catch-up, of which it makes one, a handle would never be ready.
    if (waiting.size() >= source.settings().maxWaiting() && !(request instanceof Request.CatchUp)) {
      return tooManyWaiting(source.topic().name(), source.settings());
    }
    if (actor == null) {
      // Loading is long work on many bytes, which would hold up the engine's own lane.
      var name = "table-" + source.topic().name();
      actor = source.stage().spawn(name, Lane.DISK, self -> new TableActor(source, this, self));
    }
    waiting.put(request, handle);
    actor.tell(request);
    return null;
  }

  private synchronized void forget(Request request) {
    waiting.remove(request);
  }

  /** Frees the table and fails all who wait. The first reason given is the one that stays. */
  void end(SuvantoException why) {
    List<Request> unanswered;
    Ref<TableActor.Command> running;
    SuvantoException reason;
    synchronized (this) {
      reason = ending == null ? why : ending;
      ending = reason;
      contents = null;
      unanswered = List.copyOf(waiting.keySet());
      running = actor;
      actor = null;
    }
    unanswered.forEach(request -> request.answer().completeExceptionally(reason));
    if (running != null) {
      running.stop();
    }
  }
}
