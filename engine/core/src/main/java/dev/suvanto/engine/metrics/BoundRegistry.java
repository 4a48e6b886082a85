package dev.suvanto.engine.metrics;

import dev.suvanto.metrics.Metric;
import dev.suvanto.metrics.Metrics;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.DoubleSupplier;
import org.slf4j.LoggerFactory;

/** Keeps a registry's meters in step with an engine's series. Thread-safe. */
final class BoundRegistry implements Metrics.Binding {
  private record Key(Metric metric, List<String> labels) {}

  private record Bound(Meter meter, Reading reading) {}

  private static final class Reading implements DoubleSupplier {
    volatile DoubleSupplier source;

    Reading(DoubleSupplier source) {
      this.source = source;
    }

    @Override
    public double getAsDouble() {
      return source.getAsDouble();
    }
  }

  /** The engines in each registry. Its meters cannot tell, as a filter may rename or deny them. */
  private static final Map<MeterRegistry, Set<String>> NAMES =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final MeterRegistry registry;
  private final Set<String> taken;
  private final String name;
  private final Runnable onClose;
  private Map<Key, Bound> meters = new HashMap<>();
  private boolean closed;
  private boolean warned;

  BoundRegistry(MeterRegistry registry, String wanted, Runnable onClose) {
    this.registry = registry;
    this.onClose = onClose;
    taken = NAMES.computeIfAbsent(registry, first -> Collections.synchronizedSet(new HashSet<>()));
    String free = wanted;
    for (int number = 2; !taken.add(free); number++) {
      free = wanted + "-" + number;
    }
    name = free;
  }

  synchronized void follow(List<Sheet.Row> rows) {
    if (closed) {
      return;
    }
    var gone = meters;
    meters = new HashMap<>();
    for (var row : rows) {
      var key = new Key(row.metric(), row.labels());
      var bound = gone.remove(key);
      if (bound == null) {
        add(key, row.value());
      } else if (hasBegunAgain(row, bound)) {
        registry.remove(bound.meter());
        add(key, row.value());
      } else {
        bound.reading().source = row.value();
        meters.put(key, bound);
      }
    }
    gone.values().forEach(bound -> registry.remove(bound.meter()));
  }

  /** As when a topic is made again. Registries that send differences would send a negative one. */
  private static boolean hasBegunAgain(Sheet.Row row, Bound bound) {
    return row.metric().kind() == Metric.Kind.COUNTER
        && bound.reading().getAsDouble() > row.value().getAsDouble();
  }

  private void add(Key key, DoubleSupplier value) {
    var reading = new Reading(value);
    var engine = List.of(Tag.of("engine", name));
    try {
      var meter = Meters.register(registry, key.metric(), key.labels(), engine, reading);
      meters.put(key, new Bound(meter, reading));
    } catch (RuntimeException e) {
      if (!warned) {
        warned = true;
        LoggerFactory.getLogger(BoundRegistry.class)
            .warn("The registry has refused {}, and goes without it", key.metric().meterName(), e);
      }
    }
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      onClose.run();
      follow(List.of());
      closed = true;
      taken.remove(name);
    }
  }
}
