package dev.suvanto.streams;

import static dev.suvanto.streams.Event.A;
import static dev.suvanto.streams.Event.B;
import static dev.suvanto.streams.Event.out;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.codec.Codec;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.window.JoinWindow;
import dev.suvanto.streams.window.Windowed;
import dev.suvanto.streams.window.Windows;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.EmitStrategy;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.KGroupedStream;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.SlidingWindows;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.WindowedSerdes;
import org.apache.kafka.streams.kstream.internals.SessionWindow;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.SessionStore;
import org.apache.kafka.streams.state.Stores;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both sides of the documented differences that one partition can show. */
class DifferencesFromKafkaTest {
  private static final class Ignoring implements Processor<String, String, Void, Void> {
    @Override
    public void process(Record<String, String> record) {}
  }

  @TempDir Path state;

  /** Inputs are spelt {@code topic:key=value@time}, and results likewise without a topic. */
  private void differ(
      String inputs,
      Consumer<StreamsBuilder> theirs,
      String theirResults,
      Consumer<Pipeline> ours,
      String ourResults) {
    var events = Stream.of(inputs.split(" ")).map(DifferencesFromKafkaTest::event).toList();
    var run = new Run(ours);
    assertThat(
            List.of(
                shown(KafkaRun.of(theirs, events, state).stream()),
                shown(events.stream().map(run::send))))
        .containsExactly(theirResults, ourResults);
  }

  private static Event event(String text) {
    var parts = text.split("[:=@]", -1);
    return new Event(
        parts[0],
        parts[1].isEmpty() ? null : parts[1],
        parts[2].isEmpty() ? null : parts[2],
        Long.parseLong(parts[3]));
  }

  private static String shown(Stream<List<Event>> results) {
    return String.join(" ", results.flatMap(List::stream).map(Event::toString).toList());
  }

  private static KStream<String, String> stream(StreamsBuilder builder, String topic) {
    return builder.stream(topic);
  }

  private static KGroupedStream<String, String> theirs(StreamsBuilder builder) {
    return stream(builder, "a").filter((k, v) -> !v.equals("-")).groupByKey();
  }

  private static GroupedEvents<String, String> ours(Pipeline pipeline) {
    return pipeline.from(A).recordTime().filter((k, v) -> !v.equals("-")).groupByKey();
  }

  @Test
  void aRecordThatAFilterDropsClosesAWindow() {
    differ(
        "a:k=x@1 a:k=-@20",
        b ->
            KafkaRun.out(
                theirs(b)
                    .windowedBy(TimeWindows.ofSizeWithNoGrace(ofMillis(10)))
                    .emitStrategy(EmitStrategy.onWindowClose())
                    .count()),
        "",
        p -> out(ours(p).window(Windows.tumbling(ofMillis(10))).count("n").emitOnClose()),
        "k[0,10]=1@1");
  }

  @Test
  void aRepartitionKeepsARecordWithoutAKey() {
    differ(
        "a:=x@1 a:k=y@2",
        b -> KafkaRun.out(stream(b, "a").repartition()),
        "k=y@2",
        p -> out(p.from(A).repartition("all")),
        "null=x@1 k=y@2");
  }

  @Test
  void aProcessorWithAStoreGetsARepartition() {
    var builder = new StreamsBuilder();
    builder.addStateStore(
        Stores.keyValueStoreBuilder(
            Stores.inMemoryKeyValueStore("s"), Serdes.String(), Serdes.String()));
    stream(builder, "a").selectKey((k, v) -> v).process(Ignoring::new, "s");
    var pipeline = Pipeline.named("test");
    pipeline
        .from(A)
        .selectKey(v -> v)
        .process("p", c -> (k, v, ms) -> {}, StoreSpec.keyValue("s", Codec.utf8(), Codec.utf8()));

    assertThat(builder.build().describe().toString()).doesNotContain("repartition");
    assertThat(pipeline.describe()).contains("p.repartition");
  }

  @Test
  void aRegroupingRetractsOnlyWhatWasAdded() {
    differ(
        "a:k=x@1",
        b ->
            KafkaRun.out(
                theirs(b)
                    .count()
                    .groupBy(
                        (k, n) -> KeyValue.pair("n" + n, k),
                        Grouped.with(Serdes.String(), Serdes.String()))
                    .count()),
        "n0=null@1 n1=1@1",
        p -> out(ours(p).count("n").groupBy(n -> "n" + n).count("m")),
        "n1=1@1");
  }

  @Test
  void aRecordJustAfterAClosedSessionStartsAnother() {
    differ(
        "a:k=x@10 a:j=x@21 a:k=x@15",
        b ->
            KafkaRun.out(
                theirs(b)
                    .windowedBy(SessionWindows.ofInactivityGapWithNoGrace(ofMillis(10)))
                    .count(
                        Materialized.<String, Long, SessionStore<Bytes, byte[]>>with(null, null)
                            .withRetention(ofMillis(100)))),
        "k[10,10]=1@10 j[21,21]=1@21 k[10,10]=null@10 k[10,15]=2@15",
        p -> out(ours(p).window(Windows.session(ofMillis(10))).count("n")),
        "k[10,10]=1@10 j[21,21]=1@21 k[15,15]=1@15");
  }

  @Test
  void aSessionIsStillThereInItsLastMillisecond() {
    differ(
        "a:k=x@10 a:j=x@20 a:k=x@20",
        b ->
            KafkaRun.out(
                theirs(b)
                    .windowedBy(SessionWindows.ofInactivityGapWithNoGrace(ofMillis(10)))
                    .count()),
        "k[10,10]=1@10 j[20,20]=1@20 k[20,20]=1@20",
        p -> out(ours(p).window(Windows.session(ofMillis(10))).count("n")),
        "k[10,10]=1@10 j[20,20]=1@20 k[10,10]=null@10 k[10,20]=2@20");
  }

  @Test
  void slidingWindowsAreCompleteAfterLateRecords() {
    assertThat(LongStream.rangeClosed(1, 40)).anyMatch(this::kafkaMissesASlidingWindow);
  }

  private boolean kafkaMissesASlidingWindow(long seed) {
    var inputs = Script.of("a").disorder(30).withoutNulls().events(seed);
    var windows = SlidingWindows.ofTimeDifferenceAndGrace(ofMillis(12), ofMillis(8));
    var sliding = Windows.sliding(ofMillis(12)).grace(ofMillis(8));
    var run = new Run(p -> out(ours(p).window(sliding).count("n")));

    var theirs =
        KafkaRun.of(b -> KafkaRun.out(theirs(b).windowedBy(windows).count()), inputs, state);

    var theirWindows = keysOf(theirs.stream());
    var ourWindows = keysOf(inputs.stream().map(run::send));
    assertThat(ourWindows).containsAll(theirWindows);
    return ourWindows.size() > theirWindows.size();
  }

  private static List<String> keysOf(Stream<List<Event>> results) {
    return results.flatMap(List::stream).map(Event::key).distinct().toList();
  }

  private void leftJoins(String inputs, long graceMs, String theirResults, String ourResults) {
    var window = JoinWindows.ofTimeDifferenceAndGrace(ofMillis(10), ofMillis(graceMs));
    differ(
        inputs,
        b -> KafkaRun.out(stream(b, "a").leftJoin(stream(b, "b"), (l, r) -> l + r, window)),
        theirResults,
        p ->
            out(
                p.from(A)
                    .recordTime()
                    .leftJoin(
                        "j",
                        p.from(B).recordTime(),
                        JoinWindow.within(ofMillis(10)).grace(ofMillis(graceMs)),
                        (l, r) -> l + r)),
        ourResults);
  }

  @Test
  void aRecordWhoseJoinWindowHasClosedJoinsNothing() {
    leftJoins("b:k=y@25 b:j=y@35 a:k=x@20", 0, "k=xy@25", "");
  }

  @Test
  void aRecordWithinTheGraceWaitsForItsPartner() {
    leftJoins("b:j=y@50 a:k=x@20 b:k=y@25", 100, "k=xnull@20 k=xy@25", "k=xy@25");
  }

  @Test
  void windowedKeysAreLaidOutAsSessionsAre() {
    var session = new org.apache.kafka.streams.kstream.Windowed<>("k", new SessionWindow(3, 7));
    try (var sessions = new WindowedSerdes.SessionWindowedSerde<>(Serdes.String())) {
      assertThat(Windowed.codec(Codec.utf8()).encode(new Windowed<>("k", 3, 7)))
          .isEqualTo(sessions.serializer().serialize("t", session));
    }
  }
}
