package dev.suvanto.kafka.call;

import static java.util.Objects.requireNonNull;

import dev.suvanto.actors.stage.Clock;
import dev.suvanto.engine.metrics.Sheet;
import dev.suvanto.engine.metrics.Source;
import dev.suvanto.metrics.Metric;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.common.protocol.ApiKeys;

/** The requests that one listener has answered, by call. Thread-safe. */
public final class RequestCounts implements Source {
  private record Row(LongAdder requests, LongAdder errors, LongAdder totalNs) {}

  private final Map<ApiKeys, Row> rows = new EnumMap<>(ApiKeys.class);
  private final Clock clock;

  RequestCounts(Collection<ApiKeys> served, Clock clock) {
    this.clock = clock;
    served.forEach(
        key -> rows.put(key, new Row(new LongAdder(), new LongAdder(), new LongAdder())));
  }

  public long nowNs() {
    return clock.monotonicNs();
  }

  public void answered(ApiKeys key, long begunNs, boolean failed) {
    var row = requireNonNull(rows.get(key));
    row.requests().increment();
    row.totalNs().add(nowNs() - begunNs);
    if (failed) {
      row.errors().increment();
    }
  }

  @Override
  public void report(Sheet sheet) {
    rows.forEach(
        (key, row) -> {
          sheet.live(Metric.KAFKA_REQUESTS, row.requests()::sum, key.name);
          sheet.live(Metric.KAFKA_REQUESTS_SECONDS, () -> row.totalNs().sum() / 1e9, key.name);
          sheet.live(Metric.KAFKA_ERRORS, row.errors()::sum, key.name);
        });
  }
}
