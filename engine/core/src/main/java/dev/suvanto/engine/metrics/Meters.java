package dev.suvanto.engine.metrics;

import dev.suvanto.metrics.Metric;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;

/** Makes the meter of a series. */
public final class Meters {
  private Meters() {}

  public static Meter register(
      MeterRegistry registry,
      Metric metric,
      List<String> labels,
      List<Tag> common,
      DoubleSupplier value) {
    var tags = new ArrayList<>(common);
    for (int i = 0; i < labels.size(); i++) {
      tags.add(Tag.of(metric.labels().get(i), labels.get(i)));
    }
    // Micrometer holds a meter's object weakly, and its function strongly.
    return metric.kind() == Metric.Kind.COUNTER
        ? FunctionCounter.builder(metric.meterName(), metric, same -> value.getAsDouble())
            .description(metric.description())
            .tags(tags)
            .register(registry)
        : Gauge.builder(metric.meterName(), metric, same -> value.getAsDouble())
            .description(metric.description())
            .tags(tags)
            .register(registry);
  }
}
