package dev.suvanto.streams.draft;

import dev.suvanto.streams.operator.Processing;
import dev.suvanto.streams.processor.Processor;
import dev.suvanto.streams.processor.ProcessorContext;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.topology.Port;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;

/** Plans the steps that users write themselves. */
public final class Processors {
  private Processors() {}

  /** A processor that may emit any key. */
  public static <K, V, L, W> Edge<L, W> rekeying(
      Edge<K, V> input,
      String name,
      Function<ProcessorContext<L, W>, ? extends Processor<? super K, ? super V>> factory,
      List<StoreSpec<?>> stores) {
    return new Edge<>(
        input.draft(),
        node(input, name, factory, stores, false),
        CodecChoice.keysOf("process", null),
        CodecChoice.valuesOf("process", null),
        Placement.SCATTERED);
  }

  /** A processor that emits only the keys that it is given. */
  public static <K, V, W> Edge<K, W> keepingKeys(
      Edge<K, V> input,
      String name,
      Function<ProcessorContext<K, W>, ? extends Processor<? super K, ? super V>> factory,
      List<StoreSpec<?>> stores) {
    return new Edge<>(
        input.draft(),
        node(input, name, factory, stores, true),
        input.keys(),
        CodecChoice.valuesOf("processValues", null),
        stores.isEmpty() ? input.placement() : Placement.hashed(input.keys()));
  }

  private static <K, V, L, W> Node node(
      Edge<K, V> input,
      String name,
      Function<ProcessorContext<L, W>, ? extends Processor<? super K, ? super V>> factory,
      List<StoreSpec<?>> stores,
      boolean keepsKeys) {
    Function<Build, Port> steps =
        build -> {
          var declared = new LinkedHashMap<String, StoreSpec<?>>();
          stores.forEach(spec -> declared.put(spec.name(), build.store(name, spec)));
          // By hash, not merely together, so that processors which share a store agree on a key.
          Port port =
              stores.isEmpty()
                  ? build.port(input)
                  : build.hashed(input, name, input.keys().require(name));
          return build.apply(
              name,
              "process",
              List.of(port),
              List.copyOf(declared.values()),
              context -> new Processing<K, V, L, W>(context, name, declared, keepsKeys, factory));
        };
    return input.draft().addKeeping(List.of(input), steps);
  }
}
