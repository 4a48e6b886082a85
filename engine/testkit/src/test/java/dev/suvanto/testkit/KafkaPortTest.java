package dev.suvanto.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

class KafkaPortTest {
  @Test
  void oneProducerWritesThroughACrashAndARestart() throws Exception {
    try (var test = RealEngine.start()) {
      test.await(test.engine().admin().createTopic("t", 1, Map.of()));
      Map<String, Object> config = Map.of("bootstrap.servers", test.kafka());
      try (var producer =
          new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
        var record = new ProducerRecord<String, String>("t", "v");
        assertThat(producer.send(record).get().offset()).isZero();

        test.faults().powerCut();
        var whileDown = producer.send(record);
        test.faults().restart();
        assertThat(whileDown.get().offset()).isEqualTo(1);

        test.faults().restart();
        assertThat(producer.send(record).get().offset()).isEqualTo(2);
      }
    }
  }
}
