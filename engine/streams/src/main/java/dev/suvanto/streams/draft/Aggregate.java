package dev.suvanto.streams.draft;

import dev.suvanto.codec.Codec;
import dev.suvanto.streams.operator.Combiner;
import dev.suvanto.streams.operator.Emission;
import dev.suvanto.streams.operator.EventWindowAggregate;
import dev.suvanto.streams.operator.Fold;
import dev.suvanto.streams.operator.Folding;
import dev.suvanto.streams.operator.KeyedAggregate;
import dev.suvanto.streams.operator.Reorder;
import dev.suvanto.streams.operator.SessionAggregate;
import dev.suvanto.streams.operator.SlidingAggregate;
import dev.suvanto.streams.operator.TimeWindowAggregate;
import dev.suvanto.streams.operator.WindowCombiner;
import dev.suvanto.streams.state.KeyValueStore;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.topology.Operator;
import dev.suvanto.streams.topology.OperatorContext;
import dev.suvanto.streams.topology.Port;
import dev.suvanto.streams.window.EventWindows;
import dev.suvanto.streams.window.SessionWindows;
import dev.suvanto.streams.window.SlidingWindows;
import dev.suvanto.streams.window.TimeWindows;
import dev.suvanto.streams.window.Windowed;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Plans one aggregating step, and holds what can still be chosen for it afterwards. */
public final class Aggregate<K, A> {
  private final String name;
  private final Aggregation<K, A> aggregation;
  private final Edge<K, ?> first;
  private final CodecChoice<K> keys;
  private final Node node;
  private Emission emission = Emission.EACH_COMMIT;
  private OptionalLong expiryMs = OptionalLong.empty();

  private Aggregate(
      String name, Aggregation<K, A> aggregation, BiFunction<Aggregate<K, A>, Build, Port> steps) {
    this.name = name;
    this.aggregation = aggregation;
    first = aggregation.edges().get(0);
    keys = aggregation.edges().stream().map(Edge::keys).reduce(CodecChoice::or).orElseThrow();
    node = first.draft().addKeeping(aggregation.edges(), build -> steps.apply(this, build));
  }

  public static <K, A> Aggregate<K, A> keyed(String name, Aggregation<K, A> aggregation) {
    return new Aggregate<>(name, aggregation, Aggregate::keyedSteps);
  }

  public static <K, A> Aggregate<K, A> in(
      TimeWindows windows, String name, Aggregation<K, A> aggregation) {
    return new Aggregate<>(name, aggregation, (self, build) -> self.timeSteps(build, windows));
  }

  public static <K, A> Aggregate<K, A> in(
      SlidingWindows windows, String name, Aggregation<K, A> aggregation) {
    return new Aggregate<>(name, aggregation, (self, build) -> self.slidingSteps(build, windows));
  }

  public static <K, A> Aggregate<K, A> in(
      SessionWindows windows,
      String name,
      Aggregation<K, A> aggregation,
      BinaryOperator<A> merger) {
    return new Aggregate<>(
        name, aggregation, (self, build) -> self.sessionSteps(build, windows, merger));
  }

  public static <K, V, A> Aggregate<K, A> in(
      EventWindows<V> windows, String name, Aggregation<K, A> aggregation) {
    return new Aggregate<>(name, aggregation, (self, build) -> self.eventSteps(build, windows));
  }

  public void emit(Emission when) {
    emission = when;
  }

  public void expireAfter(long ageMs) {
    expiryMs = OptionalLong.of(ageMs);
  }

  /** The results of an aggregate without windows. */
  public TableEdge<K, A> table() {
    var placement =
        aggregation.inputs().size() > 1 ? Placement.hashed(keys) : first.groupedPlacement();
    var edge = new Edge<>(first.draft(), node, keys, aggregation.results(), placement);
    return TableEdge.stored(
        name,
        edge,
        build -> {
          StoreSpec<KeyValueStore<K, A>> spec = build.declared(name);
          var folding = folding(List.of());
          return new TableEdge.Reading<>(
              spec,
              context -> {
                var store = context.store(spec);
                return key -> folding.shared(store.get(key));
              });
        });
  }

  /** The results of a windowed aggregate, which can change or be read for so long after an end. */
  public TableEdge<Windowed<K>, A> windows(Duration lifetime) {
    var edge =
        new Edge<>(
            first.draft(),
            node,
            keys.map(Windowed::codec),
            aggregation.results(),
            Placement.TOGETHER);
    return TableEdge.unstored(name, edge.lasting(OptionalLong.of(lifetime.toMillis() + 1)));
  }

  private Port keyedSteps(Build build) {
    var lasting = StoreSpec.keyValue(name, keys(), results()).meaning(kind());
    var spec =
        build.store(
            name,
            expiryMs.isEmpty()
                ? lasting
                : lasting.expireAfter(Duration.ofMillis(expiryMs.getAsLong())));
    Fold<A, A> merge = merge();
    List<Port> inputs =
        merge == null
            ? inputs(build)
            : combined(build, results(), c -> new Combiner<>(c, name, firstFold()));
    var folding = folding(merge == null ? folds() : List.of(merge));
    return build.apply(
        name, kind(), inputs, List.of(spec), c -> new KeyedAggregate<>(c, spec, folding));
  }

  private Port timeSteps(Build build, TimeWindows windows) {
    String kind = kind(windows.name());
    var spec = build.store(name, StoreSpec.windows(name, keys(), results()).meaning(kind));
    Fold<A, A> merge = merge();
    List<Port> inputs =
        merge == null
            ? inputs(build)
            : combined(
                build,
                Windowed.codec(results()),
                c -> new WindowCombiner<>(c, name, firstFold(), windows));
    var folding = folding(merge == null ? folds() : List.of(merge));
    return build.apply(
        name,
        graced(kind, windows.grace()),
        inputs,
        List.of(spec),
        c -> new TimeWindowAggregate<>(c, spec, folding, windows, merge != null));
  }

  private Port slidingSteps(Build build, SlidingWindows windows) {
    String kind = kind("sliding(" + windows.difference() + ")");
    var spec = build.store(name, StoreSpec.windows(name, keys(), results()).meaning(kind));
    var folding = folding(folds());
    return build.apply(
        name,
        graced(kind, windows.grace()),
        inputs(build),
        List.of(spec),
        c -> new SlidingAggregate<>(c, spec, folding, windows));
  }

  private Port sessionSteps(Build build, SessionWindows windows, BinaryOperator<A> merger) {
    String kind = kind("session(" + windows.gap() + ")");
    var spec = build.store(name, StoreSpec.sessions(name, keys(), results()).meaning(kind));
    var folding = folding(folds());
    return build.apply(
        name,
        graced(kind, windows.grace()),
        inputs(build),
        List.of(spec),
        c -> new SessionAggregate<>(c, spec, folding, windows, merger));
  }

  private <V> Port eventSteps(Build build, EventWindows<V> windows) {
    String kind = kind("between(" + windows.timeout() + ")");
    Port ordered = ordered(build, first, windows.grace());
    var spec = build.store(name, StoreSpec.windows(name, keys(), results()).meaning(kind));
    var folding = folding(folds());
    return build.apply(
        name,
        graced(kind, windows.grace()),
        List.of(ordered),
        List.of(spec),
        c -> new EventWindowAggregate<>(c, spec, folding, windows));
  }

  private <V> Port ordered(Build build, Edge<K, V> edge, Duration grace) {
    String waiting = name + "-waiting";
    var spec = build.store(name, StoreSpec.events(waiting, keys(), edge.values().require(name)));
    return build.apply(
        waiting, "reorder", inputs(build), List.of(spec), c -> new Reorder<>(c, spec, grace));
  }

  /** What joins the parts, if they are to be combined before a repartition. */
  private @Nullable Fold<A, A> merge() {
    boolean worthIt = !first.placement().isTogether() && emission() != Emission.EACH_UPDATE;
    // A part would hide the pauses that expire a key.
    return worthIt && expiryMs.isEmpty() ? aggregation.merge() : null;
  }

  /**
   * Parts travel in another topic than records do, so that an edit that turns combining on or off
   * never takes one for the other.
   */
  private List<Port> combined(
      Build build, Codec<?> parts, Function<OperatorContext, Operator> combiner) {
    Port combining =
        build.apply(name + "-combine", "combine", List.of(build.port(first)), List.of(), combiner);
    return List.of(
        build.repartition(name + "-parts", combining, keys(), parts, OptionalInt.empty()));
  }

  private List<Port> inputs(Build build) {
    var edges = aggregation.edges();
    if (edges.size() == 1) {
      return List.of(build.grouped(first, name));
    }
    return build.hashed(edges, i -> name + "-" + (i + 1), keys());
  }

  private Emission emission() {
    return emission == Emission.EACH_COMMIT && node.isLookedUp() ? Emission.EACH_UPDATE : emission;
  }

  private Folding<A> folding(List<Fold<?, A>> folds) {
    Codec<A> codec = results();
    UnaryOperator<A> copy =
        result -> {
          byte[] bytes = codec.encode(result);
          return codec.decode(bytes, 0, bytes.length);
        };
    boolean mutable = aggregation.mutable();
    return new Folding<>(
        folds, emission(), mutable ? copy : UnaryOperator.identity(), mutable && node.isKept());
  }

  private List<Fold<?, A>> folds() {
    return aggregation.inputs().stream()
        .<Fold<?, A>>map(
            input ->
                expiryMs.isEmpty() ? input.fold() : input.fold().expiring(expiryMs.getAsLong()))
        .toList();
  }

  private Fold<?, A> firstFold() {
    return aggregation.inputs().get(0).fold();
  }

  private Codec<K> keys() {
    return keys.require(name);
  }

  private Codec<A> results() {
    return aggregation.results().require(name);
  }

  private String kind() {
    return aggregation.kind();
  }

  private String kind(String windows) {
    return kind() + " in " + windows;
  }

  /** The grace describes the step and not its state, so it may be edited. */
  static String graced(String kind, Duration grace) {
    return grace.isZero() ? kind : kind + " with grace " + grace;
  }
}
