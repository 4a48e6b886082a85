package dev.suvanto.metrics;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * The figures of one node. Thread-safe, and no call waits for the engine or its disk, whatever
 * state they are in.
 *
 * <p>Counters, and what the catalog knows, are always current. Sizes and lags have to be asked of
 * the engine's actors, and are as of the last {@link #refresh}.
 */
public interface Metrics {
  /** The meters of one engine in one registry. */
  interface Binding extends AutoCloseable {
    /** Removes them, as the engine's end does. Safe to repeat. */
    @Override
    void close();
  }

  /**
   * Keeps a meter in the registry for each series. Every {@code suvanto.metrics.interval} they are
   * refreshed, and meters come and go with topics, groups and pipelines. Each has the tag {@code
   * engine}: {@code suvanto.metrics.name}, with a number added if the registry has such an engine
   * already. Binding to the same registry again gives the same binding.
   */
  Binding bindTo(MeterRegistry registry);

  /**
   * Asks for sizes and lags. It never fails, and completes when all have answered or after {@code
   * suvanto.metrics.patience}. Whoever has yet to answer an earlier call is not asked again.
   */
  CompletionStage<Void> refresh();

  /** Every series, by metric and then by labels. */
  List<Series> read();

  Health health();

  /**
   * Why {@link Metric#COLD_TROUBLE} is 1, while it is. The text is for an operator, and its wording
   * may change.
   */
  Optional<String> coldTrouble();
}
