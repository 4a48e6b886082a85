package dev.suvanto.streams;

import static dev.suvanto.streams.Event.A;
import static dev.suvanto.streams.Event.B;
import static dev.suvanto.streams.Event.out;
import static java.time.Duration.ofMillis;

import dev.suvanto.streams.window.Windows;
import java.time.Duration;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.CogroupedKStream;
import org.apache.kafka.streams.kstream.EmitStrategy;
import org.apache.kafka.streams.kstream.KGroupedStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.SlidingWindows;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.state.SessionStore;
import org.apache.kafka.streams.state.WindowStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WindowsAsKafkaTest extends Differential {
  private static final Duration SIZE = ofMillis(12);
  private static final Duration ADVANCE = ofMillis(5);
  private static final Duration GAP = ofMillis(6);
  private static final Duration GRACE = ofMillis(8);
  private static final Script WITH_LATE = Script.of("a").disorder(30);
  private static final Script WITHIN_GRACE = Script.of("a").disorder(8);
  private static final Script TWO = Script.of("a", "b").disorder(8);

  private static GroupedEvents<String, String> ours(Pipeline pipeline) {
    return pipeline.from(A).recordTime().groupByKey();
  }

  private static KGroupedStream<String, String> theirs(StreamsBuilder builder) {
    return builder.<String, String>stream("a").groupByKey();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 8})
  void tumbling(int graceMs) {
    Duration grace = ofMillis(graceMs);
    compare(
        Same.RECORDS,
        WITH_LATE,
        p -> out(ours(p).window(Windows.tumbling(SIZE).grace(grace)).count("n")),
        b -> KafkaRun.out(theirs(b).windowedBy(TimeWindows.ofSizeAndGrace(SIZE, grace)).count()));
  }

  @Test
  void hopping() {
    compare(
        Same.RECORDS,
        WITH_LATE,
        p ->
            out(
                ours(p)
                    .window(Windows.hopping(SIZE, ADVANCE).grace(GRACE))
                    .reduce("r", Differential::digest)
                    .emitEveryUpdate()),
        b -> KafkaRun.out(theirs(b).windowedBy(hops()).reduce(Differential::digest)));
  }

  @Test
  void hoppingCombinedBeforeItsRepartition() {
    compare(
        Same.RECORDS_IN_ANY_ORDER,
        WITH_LATE,
        p ->
            out(
                p.from(A)
                    .recordTime()
                    .groupBy((k, v) -> "is" + even(v))
                    .window(Windows.hopping(SIZE, ADVANCE).grace(GRACE))
                    .count("n")),
        b ->
            KafkaRun.out(
                b.<String, String>stream("a")
                    .groupBy((k, v) -> "is" + even(v))
                    .windowedBy(hops())
                    .count()));
  }

  @Test
  void hoppingOnClose() {
    compare(
        Same.RECORDS_IN_ANY_ORDER,
        WITH_LATE,
        p ->
            out(
                ours(p)
                    .window(Windows.hopping(SIZE, ADVANCE).grace(GRACE))
                    .aggregate("x", () -> "", Differential::digest)
                    .emitOnClose()),
        b ->
            KafkaRun.out(
                theirs(b)
                    .windowedBy(hops())
                    .emitStrategy(EmitStrategy.onWindowClose())
                    .aggregate(() -> "", (k, v, sum) -> digest(sum, v), keptWindows())));
  }

  /** After a late record Kafka can miss the window that starts behind it. */
  @ParameterizedTest
  @CsvSource({"8,RECORDS_IN_ANY_ORDER", "30,AT_LEAST"})
  void sliding(int disorderMs, Same same) {
    compare(
        same,
        Script.of("a").disorder(disorderMs),
        p ->
            out(
                ours(p)
                    .window(Windows.sliding(SIZE).grace(GRACE))
                    .aggregate("x", () -> "", Differential::digest)),
        b ->
            KafkaRun.out(
                theirs(b).windowedBy(slides()).aggregate(() -> "", (k, v, sum) -> digest(sum, v))));
  }

  @Test
  void slidingOnClose() {
    compare(
        Same.RECORDS_IN_ANY_ORDER,
        WITHIN_GRACE,
        p -> out(ours(p).window(Windows.sliding(SIZE).grace(GRACE)).count("n").emitOnClose()),
        b ->
            KafkaRun.out(
                theirs(b)
                    .windowedBy(slides())
                    .emitStrategy(EmitStrategy.onWindowClose())
                    .count(keptWindows())));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void sessions(boolean everyUpdate) {
    compare(
        Same.TABLE,
        WITHIN_GRACE,
        p -> {
          var sessions =
              ours(p)
                  .window(Windows.session(GAP).grace(GRACE))
                  .aggregate("x", () -> "", (sum, v) -> sum + v, String::concat);
          out(everyUpdate ? sessions.emitEveryUpdate() : sessions);
        },
        b ->
            KafkaRun.out(
                theirs(b)
                    .windowedBy(SessionWindows.ofInactivityGapAndGrace(GAP, GRACE))
                    .aggregate(() -> "", (k, v, sum) -> sum + v, (k, x, y) -> x + y, kept())));
  }

  @Test
  void sessionsOnClose() {
    compare(
        Same.RECORDS_IN_ANY_ORDER,
        WITHIN_GRACE,
        p -> out(ours(p).window(Windows.session(GAP).grace(GRACE)).count("n").emitOnClose()),
        b ->
            KafkaRun.out(
                theirs(b)
                    .windowedBy(SessionWindows.ofInactivityGapAndGrace(GAP, GRACE))
                    .emitStrategy(EmitStrategy.onWindowClose())
                    .count(kept())));
  }

  @Test
  void cogroupInHoppingWindows() {
    compare(
        Same.TABLE,
        TWO,
        p -> out(cogroup(p).aggregate("x", Windows.hopping(SIZE, ADVANCE).grace(GRACE))),
        b -> KafkaRun.out(cogroup(b).windowedBy(hops()).aggregate(() -> "")));
  }

  @Test
  void cogroupInSlidingWindows() {
    compare(
        Same.TABLE,
        TWO,
        p -> out(cogroup(p).aggregate("x", Windows.sliding(SIZE).grace(GRACE))),
        b -> KafkaRun.out(cogroup(b).windowedBy(slides()).aggregate(() -> "")));
  }

  @Test
  void cogroupInSessions() {
    compare(
        Same.TABLE,
        TWO,
        p -> out(cogroup(p).aggregate("x", Windows.session(GAP).grace(GRACE), String::concat)),
        b ->
            KafkaRun.out(
                cogroup(b)
                    .windowedBy(SessionWindows.ofInactivityGapAndGrace(GAP, GRACE))
                    .aggregate(() -> "", (k, x, y) -> x + y, kept())));
  }

  private static EventCogroup<String, String> cogroup(Pipeline pipeline) {
    return ours(pipeline)
        .cogroup(() -> "", (sum, v) -> sum + v)
        .and(pipeline.from(B).recordTime().groupByKey(), (sum, v) -> sum + "b" + v);
  }

  private static CogroupedKStream<String, String> cogroup(StreamsBuilder builder) {
    return theirs(builder)
        .<String>cogroup((k, v, sum) -> sum + v)
        .cogroup(builder.<String, String>stream("b").groupByKey(), (k, v, sum) -> sum + "b" + v);
  }

  private static TimeWindows hops() {
    return TimeWindows.ofSizeAndGrace(SIZE, GRACE).advanceBy(ADVANCE);
  }

  private static SlidingWindows slides() {
    return SlidingWindows.ofTimeDifferenceAndGrace(SIZE, GRACE);
  }

  /** By default Kafka's store in memory forgets a window before it can be emitted on close. */
  private static <V> Materialized<String, V, WindowStore<Bytes, byte[]>> keptWindows() {
    return Materialized.<String, V, WindowStore<Bytes, byte[]>>as("windows")
        .withRetention(Duration.ofDays(1));
  }

  /** By default Kafka's store forgets a session in the last millisecond in which it is open. */
  private static <V> Materialized<String, V, SessionStore<Bytes, byte[]>> kept() {
    return Materialized.<String, V, SessionStore<Bytes, byte[]>>as("sessions")
        .withRetention(Duration.ofDays(1));
  }
}
