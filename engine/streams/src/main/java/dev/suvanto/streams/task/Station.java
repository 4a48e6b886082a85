package dev.suvanto.streams.task;

import dev.suvanto.Header;
import dev.suvanto.Position;
import dev.suvanto.TableView;
import dev.suvanto.TopicSpec;
import dev.suvanto.streams.operator.EventTimes;
import dev.suvanto.streams.plan.Vertex;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.Operator;
import dev.suvanto.streams.topology.OperatorContext;
import dev.suvanto.streams.topology.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** One vertex in one task: its operator, where its output goes, and where its time stands. */
final class Station implements OperatorContext {
  private static final Flow<Object, Object> NOWHERE = (key, value, timestampMs) -> {};
  private static final long NO_GRACE = -1;

  final Vertex vertex;
  private final Circuit circuit;
  private final Surroundings surroundings;
  private final InHand inHand;
  private final Map<Integer, List<Flow<Object, Object>>> readers = new HashMap<>();
  private Operator operator = new Operator.Stateless(NOWHERE);
  private Operator.@Nullable Holding holding;

  /** The nearest stations upstream that keep time, which are entries and stateful operators. */
  private Station[] clocks = {};

  private boolean keepsTime = true;
  private boolean afterHolding;
  private boolean ended;

  /** Whether the operator has yet to hear of the watermark under its present grace. */
  private boolean graceShrank;

  private long graceMs = NO_GRACE;
  private long storedSettledMs = Long.MIN_VALUE;
  private long inMs = Long.MIN_VALUE;
  private long outMs = Long.MIN_VALUE;

  Station(Vertex vertex, Circuit circuit, Surroundings surroundings, InHand inHand) {
    this.vertex = vertex;
    this.circuit = circuit;
    this.surroundings = surroundings;
    this.inHand = inHand;
  }

  /** What its watermark is stored under, if it has state. */
  Optional<String> firstStore() {
    return vertex.step() instanceof Step.Apply apply
        ? apply.stores().stream().findFirst().map(StoreSpec::name)
        : Optional.empty();
  }

  boolean uses(String store) {
    return vertex.step() instanceof Step.Apply apply && apply.uses(store);
  }

  /** Tells the times that it has to find again after a restart, by their names. */
  void report(ObjLongConsumer<String> times) {
    firstStore().ifPresent(name -> times.accept(name, inMs));
    if (graceMs != NO_GRACE) {
      times.accept(settledName(), Math.max(storedSettledMs, EventTimes.before(inMs, graceMs)));
    }
  }

  /** No store has such a name. */
  private String settledName() {
    return vertex.step().name() + "/settled";
  }

  /** Makes the operator, once all that read its outputs have been made. */
  void open() {
    if (vertex.step() instanceof Step.Apply apply) {
      inMs = firstStore().map(surroundings::storedWatermarkMs).orElse(Long.MIN_VALUE);
      operator = apply.factory().apply(this);
    } else {
      operator = new Operator.Stateless(surroundings.exit(vertex, this::streamTimeMs));
    }
    keepsTime = !(operator instanceof Operator.Stateless) || firstStore().isPresent();
    holding = operator instanceof Operator.Holding holder ? holder : null;
  }

  @SuppressWarnings("unchecked") // The DSL's types have matched each input with its source.
  Flow<Object, Object> input(int index) {
    var flow = (Flow<Object, Object>) operator.input(index);
    if (!keepsTime) {
      return flow;
    }
    return (key, value, timestampMs) -> {
      inHand.hadEffect = true;
      flow.accept(key, value, timestampMs);
    };
  }

  /** Readers are added last first, as stations are opened. */
  void addReader(int port, Flow<Object, Object> reader) {
    readers.computeIfAbsent(port, none -> new ArrayList<>()).add(0, reader);
  }

  /** Takes its time from these stations, which have done the same already. */
  void follow(List<Station> upstream) {
    var found = new LinkedHashSet<Station>();
    for (var station : upstream) {
      if (station.vertex.timed() == vertex.timed()) {
        found.addAll(station.keepsTime ? List.of(station) : List.of(station.clocks));
        afterHolding |= station.afterHolding || station.holding != null;
      }
    }
    clocks = found.toArray(Station[]::new);
  }

  boolean keepsTime() {
    return keepsTime;
  }

  /** Sets the watermark of an entry, and says whether it rose. */
  boolean raise(long watermarkMs) {
    boolean rises = watermarkMs > outMs;
    outMs = Math.max(outMs, watermarkMs);
    return rises;
  }

  /** Lets the operator catch up with the time of its inputs. */
  void advance() {
    long nowMs = upstreamMs();
    if (nowMs > inMs || graceShrank) {
      graceShrank = false;
      inMs = Math.max(inMs, nowMs);
      operator.watermark(inMs);
    }
    release();
  }

  void flush(boolean atEnd) {
    advance();
    if (atEnd && !ended) {
      ended = true;
      inMs = Math.max(inMs, operator.end(inMs));
    }
    operator.flush();
    release();
  }

  void close() {
    operator.close();
  }

  private void release() {
    inHand.drop();
    outMs = Math.max(outMs, holding == null ? inMs : Math.min(inMs, holding.heldMs()));
  }

  private long upstreamMs() {
    long leastMs = Long.MAX_VALUE;
    for (var clock : clocks) {
      leastMs = Math.min(leastMs, clock.outMs);
    }
    return leastMs;
  }

  @Override
  @SuppressWarnings("unchecked") // As for input.
  public <K, V> Flow<K, V> output(int port) {
    var all = readers.getOrDefault(port, List.of(NOWHERE));
    var joined = all.get(0);
    for (var next : all.subList(1, all.size())) {
      var first = joined;
      joined =
          (key, value, timestampMs) -> {
            first.accept(key, value, timestampMs);
            next.accept(key, value, timestampMs);
          };
    }
    return (Flow<K, V>) joined;
  }

  @Override
  public <S> S store(StoreSpec<S> spec) {
    return surroundings.store(spec);
  }

  @Override
  public <K, V> TableView<K, V> global(TopicSpec<K, V> topic) {
    return surroundings.global(topic);
  }

  @Override
  public int partition() {
    return surroundings.partition();
  }

  @Override
  public long watermarkMs() {
    return keepsTime || clocks.length == 0 ? inMs : upstreamMs();
  }

  @Override
  public long streamTimeMs() {
    return afterHolding
        ? watermarkMs()
        : Math.max(watermarkMs(), inHand.streamTimeMs(vertex.timed()));
  }

  @Override
  public long settledMs(long graceMs) {
    this.graceMs = graceMs;
    storedSettledMs = surroundings.storedWatermarkMs(settledName());
    graceShrank = EventTimes.before(inMs, graceMs) > storedSettledMs;
    return storedSettledMs;
  }

  @Override
  public long nowMs() {
    return surroundings.nowMs();
  }

  @Override
  public Timer atWallTime(long timeMs, LongConsumer callback) {
    return circuit.wallTimers().at(timeMs, callback);
  }

  @Override
  public void late(@Nullable Object key, @Nullable Object value, long timestampMs) {
    surroundings.late(vertex.step().name(), key, value, timestampMs);
  }

  @Override
  public List<Header> headers() {
    return inHand.headers();
  }

  @Override
  public void headers(List<Header> headers) {
    inHand.headers(headers);
  }

  @Override
  public Optional<Position> position() {
    return inHand.position();
  }

  @Override
  public void commitSoon() {
    surroundings.commitSoon();
  }
}
