package dev.suvanto.samples.flights;

import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.Pipeline;
import dev.suvanto.streams.job.JobOptions;
import dev.suvanto.streams.window.Windowed;
import dev.suvanto.streams.window.Windows;
import java.time.Duration;
import java.time.ZoneOffset;

/** Joins each flight to the state of its origin, and counts them for each state and UTC day. */
final class FlightsPerDay {
  /** Keyed by origin and stored with the time of departure. The value is the row, as JSON. */
  static final TopicSpec<String, byte[]> FLIGHTS =
      TopicSpec.of("flights", Codec.utf8(), Codec.bytes()).partitions(4);

  /** The state of each airport. */
  static final TopicSpec<String, String> STATES =
      TopicSpec.of("states", Codec.utf8(), Codec.utf8()).partitions(4).compacted();

  static final TopicSpec<Windowed<String>, Long> COUNTS =
      TopicSpec.of("counts", Windowed.codec(Codec.utf8()), Codec.int64());

  /** How many flights leave from each airport whose state is not known. */
  static final TopicSpec<String, Long> STATELESS =
      TopicSpec.of("stateless", Codec.utf8(), Codec.int64()).compacted();

  private FlightsPerDay() {}

  /** A pipeline for flights that are out of order by at most so much. */
  static Pipeline pipeline(Duration disorder) {
    var pipeline = Pipeline.named("flights").options(JobOptions::untilEnd);
    var flights =
        pipeline
            .from(FLIGHTS)
            .recordTime()
            .leftJoin(pipeline.table(STATES), (flight, state) -> state == null ? "" : state)
            .branch();
    flights
        .when((origin, state) -> !state.isEmpty())
        .groupBy((origin, state) -> state)
        .window(Windows.days(ZoneOffset.UTC).grace(disorder))
        .count("per-day")
        .emitOnClose()
        .to(COUNTS);
    return flights.otherwise().groupByKey().count("stateless").to(STATELESS);
  }
}
