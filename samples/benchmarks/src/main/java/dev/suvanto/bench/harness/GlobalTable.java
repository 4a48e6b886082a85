package dev.suvanto.bench.harness;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.state.QueryableStoreTypes;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.apache.kafka.streams.state.Stores;

/** A Kafka Streams global table in an in-memory store. */
public final class GlobalTable implements AutoCloseable {
  private static final String STORE = "table";

  private final KafkaStreams streams;

  public GlobalTable(KafkaSide side, String topic, Method method) throws IOException {
    var builder = new StreamsBuilder();
    builder.globalTable(
        topic,
        Consumed.with(Serdes.Long(), Serdes.ByteArray()),
        Materialized.<Long, byte[]>as(Stores.inMemoryKeyValueStore(STORE)));
    var settings = new HashMap<>(side.clientSettings());
    settings.putAll(
        Map.of(
            "application.id",
            "tables",
            "state.dir",
            method.newDirectory().toString(),
            "max.poll.records",
            10_000,
            "statestore.cache.max.bytes",
            256L << 20));
    streams = new KafkaStreams(builder.build(), new StreamsConfig(settings));
  }

  /** Returns when the table has been restored. */
  public ReadOnlyKeyValueStore<Long, byte[]> start() throws InterruptedException {
    streams.start();
    while (streams.state() == KafkaStreams.State.REBALANCING) {
      Thread.sleep(1);
    }
    return streams.store(
        StoreQueryParameters.fromNameAndType(STORE, QueryableStoreTypes.keyValueStore()));
  }

  @Override
  public void close() {
    streams.close();
  }
}
