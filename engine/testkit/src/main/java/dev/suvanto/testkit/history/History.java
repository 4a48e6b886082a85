package dev.suvanto.testkit.history;

import dev.suvanto.TopicPartition;
import dev.suvanto.TopicSpec;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What clients asked for and saw, in the order in which it was recorded. Thread-safe. Record a
 * request or a fault before making it, and a result after getting it: the {@link Checker} relies on
 * that order. Keys are compared by their {@code toString()}.
 */
public final class History {
  private static final long IDS_PER_PROCESS = 1_000_000_000_000L;

  private final List<Event> events = new ArrayList<>();
  private final InstantSource clock;
  private final Consumer<Event> sink;
  private long lastId;
  private long lastMicros = Long.MIN_VALUE;

  /** A history in memory. The clock must be the engine's, such as {@code kit::now}. */
  public History(InstantSource clock) {
    this.clock = clock;
    this.sink = events::add;
  }

  /**
   * A history that keeps nothing, and writes and flushes a line for each event, for {@link #read}.
   *
   * @param process a number that no other process of the run has, which keeps their ids apart
   */
  public History(InstantSource clock, int process, Writer lines) {
    this.clock = clock;
    this.sink = Lines.writingTo(lines);
    this.lastId = Math.multiplyExact(process, IDS_PER_PROCESS);
  }

  /**
   * Merges by time the files that processes with one clock wrote. A last line without its end, as a
   * killed process leaves, is passed over.
   */
  public static History read(List<Path> files) throws IOException {
    var merged = new History(InstantSource.system());
    for (var file : files) {
      Lines.read(file, merged.events::add);
    }
    merged.events.sort(Comparator.comparingLong(Event::at));
    return merged;
  }

  /** Writes what is in memory, for {@link #read}. */
  public void writeTo(Writer lines) {
    events().forEach(Lines.writingTo(lines));
  }

  /**
   * States a topic's settings, which decide what it may forget. Without this it forgets nothing.
   */
  public void topic(TopicSpec<?, ?> spec) {
    add(at -> new Event.Declared(at, spec.name(), spec.settings()));
  }

  /**
   * A record is about to be sent.
   *
   * @param producer names a series of sends, made one after another through one life of one engine
   */
  public Write write(String producer, String topic, @Nullable String key, boolean tombstone) {
    return new Write(
        this, open((at, id) -> new Event.Sent(at, id, producer, topic, key, tombstone, 0)));
  }

  /** A transactor is about to be made for this transactional id. */
  public Claim claim(String id) {
    return new Claim(this, open((at, claim) -> new Event.Claimed(at, claim, id)));
  }

  /** A group is to turn every record of one topic, from the oldest on, into one of another. */
  public Derivation derivation(String from, String to) {
    return new Derivation(this, open((at, id) -> new Event.Deriving(at, id, from, to)), to);
  }

  /** A partition as it was described once every transaction had had time enough to end. */
  public void settled(TopicPartition partition, long stableOffset, long endOffset) {
    add(
        at ->
            new Event.Settled(
                at, partition.topic(), partition.partition(), stableOffset, endOffset));
  }

  /** A subscription without a group is about to start. */
  public Observer reader(String name, String topic, Trait... traits) {
    return join(name, null, topic, traits);
  }

  /** A member is about to join a group. Each subscription is a new member. */
  public Observer member(String group, String name, String topic, Trait... traits) {
    return join(name, group, topic, traits);
  }

  /** The {@code assignment()} of members, all taken at one moment, as while the engine is idle. */
  public synchronized void assignments(Map<Observer, Set<TopicPartition>> held) {
    long census = ++lastId;
    for (var member : sorted(held.entrySet(), Comparator.comparingLong(each -> each.getKey().id))) {
      for (var each :
          sorted(member.getValue(), Comparator.comparingInt(TopicPartition::partition))) {
        add(at -> new Event.Held(at, member.getKey().id, each.partition(), census));
      }
    }
  }

  /** A group's committed position, as its description gave it while the group was idle. */
  public void committed(String group, TopicPartition partition, long nextOffset) {
    add(at -> new Event.Stored(at, group, partition.topic(), partition.partition(), nextOffset));
  }

  /** A table is about to be opened, or brought up to date, and read whole. */
  public Lookup table(String topic) {
    return new Lookup(this, open((at, id) -> new Event.Asked(at, id, topic, null)));
  }

  /** One key of a table is about to be read, at least as of its last acknowledged write. */
  public Lookup lookup(String topic, String key) {
    return new Lookup(this, open((at, id) -> new Event.Asked(at, id, topic, key)));
  }

  public void trouble(Trouble trouble) {
    add(at -> new Event.Troubled(at, trouble));
  }

  /** A partition is about to be damaged. It may refuse to serve, but not skip or end early. */
  public void damaged(String topic, int partition) {
    add(at -> new Event.Damaged(at, topic, partition));
  }

  /** Every {@link Trouble} has ended, and the engine has settled. */
  public void healed() {
    add(Event.Healed::new);
  }

  /**
   * The run has had time enough. Unless a trouble is unhealed, every operation must have ended,
   * every live reader have reached the end, and every record have been seen by some reader.
   */
  public void finished() {
    add(Event.Finished::new);
  }

  synchronized List<Event> events() {
    return List.copyOf(events);
  }

  synchronized void add(LongFunction<Event> event) {
    var now = clock.instant();
    long micros = now.getEpochSecond() * 1_000_000 + now.getNano() / 1000;
    lastMicros = Math.max(lastMicros, micros);
    sink.accept(event.apply(lastMicros));
  }

  synchronized long open(Numbered event) {
    long id = ++lastId;
    add(at -> event.make(at, id));
    return id;
  }

  private Observer join(String name, @Nullable String group, String topic, Trait... traits) {
    return new Observer(
        this, open((at, id) -> new Event.Joined(at, id, name, group, topic, List.of(traits))));
  }

  private static <T> List<T> sorted(Collection<T> items, Comparator<T> order) {
    return items.stream().sorted(order).toList();
  }

  /** Makes an event that brings in a new id. */
  interface Numbered {
    Event make(long at, long id);
  }
}
