package dev.suvanto.kafka.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.suvanto.kafka.Served;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A stateful Kafka Streams application, exactly once, through a crash and the loss of its state.
 */
@Tag("integration")
class StreamsTest {
  private static final int WORDS = 3;
  private static final int EACH = 100;

  @TempDir Path scratch;
  private final AtomicBoolean crashed = new AtomicBoolean();

  @Test
  void everyWordIsCountedOnce() throws Exception {
    try (var served = new Served()) {
      served.create("words", 2);
      var counts = served.create("counts", 1);

      for (int life = 1; life <= 2; life++) {
        var producer = served.producer();
        for (int i = 0; i < WORDS * EACH; i++) {
          producer.send(new ProducerRecord<>("words", "line" + i, "word" + i % WORDS));
        }
        int total = life * WORDS * EACH;
        try (var streams = application(served, scratch.resolve("state" + life))) {
          streams.start();
          await()
              .atMost(Duration.ofSeconds(90))
              .until(() -> committed(served, counts), all -> all.size() >= total);
        }
      }

      assertThat(crashed).isTrue();
      var expected = IntStream.rangeClosed(1, 2 * EACH).mapToObj(Integer::toString).toList();
      var all = committed(served, counts);
      for (int word = 0; word < WORDS; word++) {
        var key = "word" + word;
        assertThat(
                all.stream().filter(record -> record.key().equals(key)).map(ConsumerRecord::value))
            .isEqualTo(expected);
      }
    }
  }

  private static List<ConsumerRecord<String, String>> committed(
      Served served, List<TopicPartition> partitions) {
    return served.read(partitions, "isolation.level", "read_committed");
  }

  private KafkaStreams application(Served served, Path state) {
    var builder = new StreamsBuilder();
    var byWord = builder.<String, String>stream("words").groupBy((line, word) -> word);
    byWord.count().toStream().mapValues(this::shown).to("counts");
    byWord.windowedBy(TimeWindows.ofSizeWithNoGrace(Duration.ofMinutes(1))).count();
    var settings = new Properties();
    settings.putAll(
        served.config(
            "application.id", "counter",
            "processing.guarantee", "exactly_once_v2",
            "statestore.cache.max.bytes", "0",
            "session.timeout.ms", "6000",
            "heartbeat.interval.ms", "200",
            "repartition.purge.interval.ms", "100",
            "state.dir", state.toString(),
            "default.key.serde", Serdes.StringSerde.class.getName(),
            "default.value.serde", Serdes.StringSerde.class.getName()));
    var streams = new KafkaStreams(builder.build(), settings);
    streams.setUncaughtExceptionHandler(failure -> StreamThreadExceptionResponse.REPLACE_THREAD);
    return streams;
  }

  private String shown(long count) {
    if (count == EACH / 2 && !crashed.getAndSet(true)) {
      throw new IllegalStateException("The application crashes in the middle of a transaction");
    }
    return Long.toString(count);
  }
}
