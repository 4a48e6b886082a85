package dev.suvanto.streams.task;

import static java.util.Objects.requireNonNull;

import dev.suvanto.Entry;
import dev.suvanto.Header;
import dev.suvanto.KeyRange;
import dev.suvanto.KeyValue;
import dev.suvanto.TableView;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.codec.Codec;
import dev.suvanto.codec.Shapes;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.batch.RawHeader;
import dev.suvanto.persistence.batch.RecordCursor;
import dev.suvanto.streams.plan.Plan;
import dev.suvanto.streams.plan.Section;
import dev.suvanto.streams.plan.Vertex;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.local.TaskState;
import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.Step;
import dev.suvanto.streams.topology.Topology;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a topology on the calling thread, with one partition and no engine. The operators are wired
 * as in a task. Every input is always read to its end, and by default a commit follows each record.
 */
public final class Driver {
  private static final Shapes NO_SHAPES = hash -> Optional.empty();

  /** A record that a step found late. */
  public record Late(String step, @Nullable Object key, @Nullable Object value, long timestampMs) {}

  private final Plan plan;
  private final InHand inHand = new InHand();
  private final Map<Section, Part> parts = new LinkedHashMap<>();
  private final Queue<Runnable> crossing = new ArrayDeque<>();
  private final Map<Vertex, Long> times = new HashMap<>();
  private final Map<Vertex, Long> marks = new HashMap<>();
  private final Set<Vertex> ended = new HashSet<>();
  private final Map<String, List<Entry<?, ?>>> written = new HashMap<>();
  private final Map<String, Map<Object, Object>> globals = new HashMap<>();
  private final List<Late> late = new ArrayList<>();
  private boolean commitsEach = true;
  private long nowMs;

  public Driver(Topology topology) {
    plan = new Plan(topology, topic -> 1, topic -> false);
    plan.sections().forEach(section -> parts.put(section, new Part(section)));
    restart();
  }

  /** From now on only {@link #commit} commits. */
  public Driver holdCommits() {
    commitsEach = false;
    return this;
  }

  public <K, V> Driver send(
      TopicSpec<K, V> topic,
      @Nullable K key,
      @Nullable V value,
      long timestampMs,
      Header... headers) {
    var table = globals.computeIfAbsent(topic.name(), name -> new HashMap<>());
    if (key != null) {
      table.compute(key, (same, old) -> value);
    }
    inHand.headers(List.of(headers));
    var raw = inHand.rawHeaders();
    for (var entry : plan.vertices()) {
      if (entry.step() instanceof Step.Source<?, ?> && plan.topicOf(entry).equals(topic.name())) {
        take(
            entry,
            stored(bytes(topic.keys(), key), bytes(topic.values(), value), timestampMs, raw));
      }
    }
    inHand.drop();
    return commitsEach ? commit() : this;
  }

  /** Commits until nothing more crosses a repartition. */
  public Driver commit() {
    do {
      while (!crossing.isEmpty()) {
        crossing.remove().run();
      }
      parts.values().forEach(Part::commit);
    } while (!crossing.isEmpty());
    return this;
  }

  /** Ends a bounded run. */
  public Driver end() {
    plan.vertices().stream().filter(v -> v.step() instanceof Step.Source).forEach(ended::add);
    return commit();
  }

  /** Commits, and makes every operator anew over the committed stores. */
  public Driver restart() {
    commit();
    ended.clear();
    parts.values().forEach(Part::open);
    return commit();
  }

  /** Moves the wall clock, which starts at 0. */
  public Driver advanceWall(long byMs) {
    nowMs += byMs;
    for (var part : parts.values()) {
      boolean fired = true;
      while (fired) {
        fired = part.circuit().fireWallTimer(nowMs);
      }
    }
    return commit();
  }

  /** What was written to a topic since the last call. */
  @SuppressWarnings("unchecked")
  public <K, V> List<Entry<K, V>> read(TopicSpec<K, V> topic) {
    var all = Optional.ofNullable(written.remove(topic.name())).orElse(List.of());
    return all.stream().map(entry -> (Entry<K, V>) entry).toList();
  }

  public List<Late> late() {
    return List.copyOf(late);
  }

  private void take(Vertex entry, RecordCursor record) {
    var section = plan.sectionOf(entry);
    var circuit = requireNonNull(parts.get(section)).circuit();
    var decoder = new Decoder(entry, NO_SHAPES);
    var key = decoder.key(record);
    var value = decoder.value(record);
    long seenMs = times.getOrDefault(entry, Long.MIN_VALUE);
    long timestampMs = decoder.timestampMs(record, key, value, seenMs);
    boolean framed = entry.isRepartition();
    inHand.drop();
    inHand.from(new InHand.Place(plan.topicOf(entry), 0, framed, entry.timed()), record);
    inHand.take(framed ? Frames.streamTimeMs(record) : Math.max(seenMs, timestampMs));
    circuit.station(entry).output(0).accept(key, value, timestampMs);
    inHand.drop();
    if (!framed) {
      for (var related : plan.family(section)) {
        related.entries().stream()
            .filter(other -> !other.isRepartition() && entry.leads(other))
            .forEach(other -> times.merge(other, timestampMs, Math::max));
        requireNonNull(parts.get(related)).advance();
      }
    }
  }

  private static RecordCursor stored(
      byte @Nullable [] key, byte @Nullable [] value, long timestampMs, List<RawHeader> headers) {
    var builder = new BatchBuilder(0);
    builder.append(timestampMs, key, value, headers);
    var record = builder.build(Origin.NONE, Compression.NONE).records();
    record.next();
    return record;
  }

  @SuppressWarnings("unchecked")
  private static byte @Nullable [] bytes(Codec<?> codec, @Nullable Object value) {
    return value == null ? null : ((Codec<Object>) codec).encode(value);
  }

  private static @Nullable Object trip(Codec<?> codec, @Nullable Object value) {
    byte[] bytes = bytes(codec, value);
    return bytes == null ? null : codec.decode(bytes, 0, bytes.length);
  }

  private final class Part implements Surroundings {
    private final Section section;
    private final TaskState state;
    private Map<String, Long> watermarks = Map.of();
    private @Nullable Circuit circuit;

    Part(Section section) {
      this.section = section;
      state = TaskState.detached(section.stores());
    }

    Circuit circuit() {
      return requireNonNull(circuit);
    }

    void open() {
      if (circuit != null) {
        circuit.close();
        state.rollback();
      }
      circuit = new Circuit(section, this, inHand);
      advance();
    }

    void advance() {
      for (var entry : section.entries()) {
        circuit().station(entry).raise(times.getOrDefault(entry, Long.MIN_VALUE));
      }
      circuit().advance();
    }

    void commit() {
      if (circuit == null) {
        return;
      }
      circuit.flush(ended::contains);
      state.advance(circuit::timeOf);
      state.afterBatch();
      state.flush((topic, key, value, timestampMs) -> {});
      state.committed(topic -> LogPosition.at(0));
      watermarks = circuit.watermarks();
      for (var exit : section.exits()) {
        if (exit.isRepartition()) {
          mark(exit, circuit.watermarkAt(exit), ended.containsAll(exit.entries()));
        }
      }
    }

    private void mark(Vertex exit, long watermarkMs, boolean last) {
      if (watermarkMs > marks.getOrDefault(exit, Long.MIN_VALUE)
          || (last && !ended.contains(exit))) {
        marks.put(exit, watermarkMs);
        crossing.add(
            () -> {
              times.put(exit, watermarkMs);
              if (last) {
                ended.add(exit);
              }
              requireNonNull(parts.get(plan.sectionOf(exit))).advance();
            });
      }
    }

    @Override
    @SuppressWarnings("unchecked")
    public Flow<Object, Object> exit(Vertex exit, LongSupplier streamTimeMs) {
      if (exit.step() instanceof Step.Repartition<?, ?> step) {
        return (key, value, timestampMs) -> {
          var frame =
              Frames.record(0, streamTimeMs.getAsLong(), timestampMs, bytes(step.values(), value));
          var record = stored(bytes(step.keys(), key), frame, timestampMs, inHand.rawHeaders());
          crossing.add(() -> take(exit, record));
        };
      }
      return (key, value, timestampMs) -> {
        TopicSpec<?, ?> topic =
            exit.step() instanceof Step.Sink<?, ?> sink
                ? sink.topic()
                : ((Step.RoutedSink<Object, Object>) exit.step())
                    .router()
                    .topic(key, value, timestampMs);
        var all = written.computeIfAbsent(topic.name(), name -> new ArrayList<>());
        all.add(
            new Entry<>(
                topic.name(),
                0,
                all.size(),
                timestampMs,
                trip(topic.keys(), key),
                trip(topic.values(), value),
                inHand.headers()));
      };
    }

    @Override
    public int partition() {
      return 0;
    }

    @Override
    public <S> S store(StoreSpec<S> spec) {
      return state.store(spec);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <K, V> TableView<K, V> global(TopicSpec<K, V> topic) {
      return new PointReads<>(
          (Map<K, V>) globals.computeIfAbsent(topic.name(), name -> new HashMap<>()));
    }

    @Override
    public long storedWatermarkMs(String store) {
      return watermarks.getOrDefault(store, Long.MIN_VALUE);
    }

    @Override
    public long nowMs() {
      return nowMs;
    }

    @Override
    public void late(String step, @Nullable Object key, @Nullable Object value, long timestampMs) {
      late.add(new Late(step, key, value, timestampMs));
    }

    @Override
    public void commitSoon() {}
  }

  private record PointReads<K, V>(Map<K, V> entries) implements TableView<K, V> {
    @Override
    public Optional<V> get(K key) {
      return Optional.ofNullable(entries.get(key));
    }

    @Override
    public boolean containsKey(K key) {
      return entries.containsKey(key);
    }

    @Override
    public long size() {
      return entries.size();
    }

    @Override
    public Stream<KeyValue<K, V>> range(KeyRange<K> range) {
      throw new UnsupportedOperationException("A driver's global tables have no order");
    }

    @Override
    public Stream<KeyValue<K, V>> prefix(K prefix) {
      return range(KeyRange.all());
    }
  }
}
