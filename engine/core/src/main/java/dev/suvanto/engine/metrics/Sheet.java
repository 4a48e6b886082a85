package dev.suvanto.engine.metrics;

import dev.suvanto.actors.count.Latency;
import dev.suvanto.metrics.Metric;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/** One round of the sources, on one thread. Figures with the same labels are added up. */
public final class Sheet {
  /** A series whose value may be read again later. */
  record Row(Metric metric, List<String> labels, DoubleSupplier value) {}

  private final Surveys surveys;
  private final boolean asks;
  private final Map<Metric, TreeMap<String[], DoubleSupplier>> figures =
      new EnumMap<>(Metric.class);
  private final Set<Object> subjects = new HashSet<>();
  private final List<CompletionStage<?>> awaited = new ArrayList<>();
  private int unanswered;

  /** Unless it {@code asks}, surveys only repeat their last answers. */
  Sheet(Surveys surveys, boolean asks) {
    this.surveys = surveys;
    this.asks = asks;
  }

  /** A constant as the value of a label. */
  public static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  public void put(Metric metric, double value, String... labels) {
    live(metric, () -> value, labels);
  }

  /** A figure that a registry reads whenever it likes, on any thread. */
  public void live(Metric metric, DoubleSupplier value, String... labels) {
    figures
        .computeIfAbsent(metric, first -> new TreeMap<>(Arrays::compare))
        .merge(labels, value, Sheet::sum);
  }

  /** A series for each state, of which the present one is 1. Its last label is the state. */
  public <E extends Enum<E>> void state(Metric metric, E present, String name) {
    for (E state : present.getDeclaringClass().getEnumConstants()) {
      put(metric, state == present ? 1 : 0, name, label(state));
    }
  }

  void latency(Latency latency, Metric count, Metric seconds, Metric within) {
    live(count, latency::count);
    live(seconds, latency::seconds);
    for (int each = 0; each < Latency.BUCKETS; each++) {
      int bucket = each;
      live(within, () -> latency.within(bucket), boundOf(bucket));
    }
  }

  /**
   * Figures that have to be asked for. Each refresh asks, unless the last question is still open,
   * and the answer then reports in every round until the next. A subject that a round does not name
   * is forgotten.
   *
   * @param subject equal for the same question
   */
  public void survey(Object subject, Supplier<CompletionStage<Source>> ask) {
    subjects.add(subject);
    if (asks) {
      awaited.add(surveys.ask(subject, ask));
    } else {
      surveys.lastAnswer(subject).report(this);
      unanswered += surveys.isUnanswered(subject) ? 1 : 0;
    }
  }

  Set<Object> subjects() {
    return subjects;
  }

  List<CompletionStage<?>> awaited() {
    return awaited;
  }

  /** Ends the round. Of a metric with too many series, the first by their labels are kept. */
  List<Row> rows(int maxSeries) {
    put(Metric.UNANSWERED, unanswered);
    put(Metric.OMITTED, 0);
    int omitted = 0;
    for (var metric : figures.entrySet()) {
      var series = metric.getValue();
      for (; isNamedByUsers(metric.getKey()) && series.size() > maxSeries; omitted++) {
        series.pollLastEntry();
      }
    }
    put(Metric.OMITTED, omitted);
    var rows = new ArrayList<Row>();
    figures.forEach(
        (metric, series) ->
            series.forEach((labels, value) -> rows.add(new Row(metric, List.of(labels), value))));
    return rows;
  }

  private static boolean isNamedByUsers(Metric metric) {
    return !metric.labels().isEmpty()
        && switch (metric.labels().get(0)) {
          case "topic", "group", "pipeline", "connector", "mirror" -> true;
          default -> false;
        };
  }

  /** Worked out now, since a chain of thousands of suppliers would overflow the stack. */
  private static DoubleSupplier sum(DoubleSupplier one, DoubleSupplier other) {
    double sum = one.getAsDouble() + other.getAsDouble();
    return () -> sum;
  }

  private static String boundOf(int bucket) {
    return bucket == Latency.BUCKETS - 1
        ? "+Inf"
        : BigDecimal.valueOf(Latency.boundUs(bucket), 6).stripTrailingZeros().toPlainString();
  }
}
