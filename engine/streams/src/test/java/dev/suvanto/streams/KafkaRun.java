package dev.suvanto.streams;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyConfig;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.state.BuiltInDslStoreSuppliers;
import org.jspecify.annotations.Nullable;

/** Runs Kafka Streams in memory and without caches, so that it emits every update at once. */
final class KafkaRun {
  private KafkaRun() {}

  static <K, V> void out(KStream<K, V> stream) {
    stream.map((key, value) -> KeyValue.pair(text(key), Event.text(value))).to("out");
  }

  static <K, V> void out(KTable<K, V> table) {
    out(table.toStream());
  }

  private static @Nullable String text(@Nullable Object key) {
    return key instanceof Windowed<?> windowed
        ? Event.window(windowed.key(), windowed.window().start(), windowed.window().end())
        : Event.text(key);
  }

  /** What each input causes. */
  static List<List<Event>> of(Consumer<StreamsBuilder> topology, List<Event> inputs, Path state) {
    var settings = new Properties();
    settings.put(StreamsConfig.APPLICATION_ID_CONFIG, "peer");
    settings.put(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, "127.0.0.1:1"); // Never connected to.
    settings.put(StreamsConfig.STATE_DIR_CONFIG, state.toString());
    settings.put(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG, Serdes.StringSerde.class);
    settings.put(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG, Serdes.StringSerde.class);
    settings.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 0);
    settings.put(
        StreamsConfig.DSL_STORE_SUPPLIERS_CLASS_CONFIG,
        BuiltInDslStoreSuppliers.InMemoryDslStoreSuppliers.class);

    var builder = new StreamsBuilder(new TopologyConfig(new StreamsConfig(settings)));
    topology.accept(builder);
    try (var driver = new TopologyTestDriver(builder.build(), settings)) {
      var out = driver.createOutputTopic("out", new StringDeserializer(), new StringDeserializer());
      var results = new ArrayList<List<Event>>();
      for (Event input : inputs) {
        // Kafka looks for closed windows at most once a second.
        driver.advanceWallClockTime(Duration.ofSeconds(2));
        driver
            .createInputTopic(input.topic(), new StringSerializer(), new StringSerializer())
            .pipeInput(input.key(), input.value(), input.timeMs());
        results.add(
            out.readRecordsToList().stream()
                .map(result -> new Event("out", result.key(), result.value(), result.timestamp()))
                .toList());
      }
      return results;
    }
  }
}
