package dev.suvanto.engine.metrics;

import com.codahale.metrics.MetricRegistry;
import com.codahale.metrics.jmx.JmxReporter;
import dev.suvanto.metrics.Metrics;
import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.jmx.JmxConfig;
import io.micrometer.jmx.JmxMeterRegistry;
import java.util.regex.Pattern;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;

/** Shows engines on the platform's MBean server, as {@code suvanto:name=group.lag,engine=…}. */
public final class Jmx {
  private static final String DOMAIN = "suvanto";
  private static final Pattern PLAIN = Pattern.compile("[\\w.+-]+");

  /** One for the JVM, like the server, so that engines of one name are told apart. */
  private static final MeterRegistry REGISTRY = registry();

  private Jmx() {}

  public static void show(Metrics metrics) {
    metrics.bindTo(REGISTRY);
  }

  private static MeterRegistry registry() {
    var beans = new MetricRegistry();
    var reporter =
        JmxReporter.forRegistry(beans)
            .inDomain(DOMAIN)
            .createsObjectNamesWith((type, domain, properties) -> objectName(properties))
            .build();
    return new JmxMeterRegistry(
        JmxConfig.DEFAULT, Clock.SYSTEM, (id, convention) -> propertiesOf(id), beans, reporter);
  }

  private static String propertiesOf(Meter.Id id) {
    var properties = new StringBuilder("name=").append(id.getName().substring(DOMAIN.length() + 1));
    for (var tag : id.getTags()) {
      String value = tag.getValue();
      properties.append(',').append(tag.getKey()).append('=');
      properties.append(PLAIN.matcher(value).matches() ? value : ObjectName.quote(value));
    }
    return properties.toString();
  }

  private static ObjectName objectName(String properties) {
    try {
      return new ObjectName(DOMAIN + ":" + properties);
    } catch (MalformedObjectNameException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
