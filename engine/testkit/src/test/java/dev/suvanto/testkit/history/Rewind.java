package dev.suvanto.testkit.history;

import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The history of an engine that has gone back to a backup: one with a crash at that moment. */
public final class Rewind {
  /** The restored engine's position for a group, or 0. */
  public interface Positions {
    long of(String group, String topic, int partition);
  }

  private Rewind() {}

  /**
   * All that happened before the moment stands, and nothing after it did. Of its own millisecond,
   * requests stand with no answer, and so does the reading for which a group has a position.
   */
  public static History to(
      History original, Instant moment, Positions restored, InstantSource now) {
    long micros = moment.toEpochMilli() * 1000;
    long[] at = {0};
    var history =
        new History(() -> at[0] < 0 ? now.instant() : Instant.EPOCH.plusNanos(at[0] * 1000));
    var readers = new LinkedHashMap<Long, Event.Joined>();
    long lastId = 0;
    for (var event : original.events()) {
      if (event instanceof Event.Joined joined && event.at() <= micros) {
        readers.put(joined.reader(), joined);
      }
      if (event.at() < micros || (event.at() == micros && stands(event, readers, restored))) {
        at[0] = event.at();
        history.add(same -> event);
        if (event instanceof Event.Left left) {
          readers.remove(left.reader());
        }
      }
      lastId = Math.max(lastId, idOf(event));
    }
    at[0] = -1;
    // A census of nobody uses up an id and records nothing.
    for (long id = 0; id < lastId; id++) {
      history.assignments(Map.of());
    }
    history.trouble(Trouble.CRASH);
    readers.keySet().forEach(reader -> history.add(time -> new Event.Left(time, reader, false)));
    history.healed();
    return history;
  }

  /** A group that goes on after the restore does the same job, and owes each input one output. */
  public static History withJobsContinued(History history) {
    long[] at = {0};
    var joined = new History(() -> Instant.EPOCH.plusNanos(at[0] * 1000));
    var firstOfPair = new HashMap<String, Long>();
    var firstOfId = new HashMap<Long, Long>();
    for (var event : history.events()) {
      at[0] = event.at();
      if (event instanceof Event.Deriving job) {
        var first = firstOfPair.putIfAbsent(job.from() + " " + job.to(), job.id());
        firstOfId.put(job.id(), first == null ? job.id() : first);
        if (first == null) {
          joined.add(same -> job);
        }
      } else if (event instanceof Event.Derived out) {
        long job = firstOfId.getOrDefault(out.derivation(), out.derivation());
        joined.add(same -> new Event.Derived(same, out.id(), job, out.write(), out.offset()));
      } else {
        joined.add(same -> event);
      }
    }
    return joined;
  }

  private static boolean stands(Event event, Map<Long, Event.Joined> readers, Positions restored) {
    if (event instanceof Event.Read read) {
      return isCommitted(readers.get(read.reader()), read.partition(), read.offset(), restored);
    }
    if (event instanceof Event.Handled done) {
      return isCommitted(readers.get(done.reader()), done.partition(), done.offset(), restored);
    }
    return (event instanceof Event.Opening && !(event instanceof Event.Asked))
        || event instanceof Event.Joined
        || event instanceof Event.Deciding
        || event instanceof Event.Deriving
        || event instanceof Event.Derived
        || event instanceof Event.Troubled;
  }

  private static boolean isCommitted(
      Event.@Nullable Joined reader, int partition, long offset, Positions restored) {
    return reader != null
        && reader.group() != null
        && offset < restored.of(reader.group(), reader.topic(), partition);
  }

  private static long idOf(Event event) {
    if (event instanceof Event.Opening opening) {
      return opening.id();
    }
    if (event instanceof Event.Deriving job) {
      return job.id();
    }
    if (event instanceof Event.Held held) {
      return held.census();
    }
    return event instanceof Event.Joined joined ? joined.reader() : 0;
  }
}
