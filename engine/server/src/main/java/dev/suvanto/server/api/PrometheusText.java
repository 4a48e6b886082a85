package dev.suvanto.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.engine.metrics.Meters;
import dev.suvanto.metrics.Series;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;

/** The answer to a scrape. Each has a registry of its own, with just what its caller may see. */
final class PrometheusText {
  private static final String TYPE = "text/plain; version=0.0.4; charset=UTF-8";
  private static final PrometheusMeterRegistry JVM = jvm();

  private PrometheusText() {}

  static Content of(List<Series> series) {
    var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    try {
      for (var each : series) {
        Meters.register(registry, each.metric(), each.labels(), List.of(), each::value);
      }
      return Content.of(TYPE, (registry.scrape() + JVM.scrape()).getBytes(UTF_8));
    } finally {
      registry.close();
    }
  }

  private static PrometheusMeterRegistry jvm() {
    var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    new JvmMemoryMetrics().bindTo(registry);
    new JvmThreadMetrics().bindTo(registry);
    new FileDescriptorMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
    return registry;
  }
}
