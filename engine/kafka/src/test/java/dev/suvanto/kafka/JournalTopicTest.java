package dev.suvanto.kafka;

import static dev.suvanto.kafka.Served.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.actors.entity.Question;
import dev.suvanto.engine.Engine;
import dev.suvanto.persistence.journal.Event;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JournalTopicTest {
  private static final TopicPartition EVENTS = new TopicPartition("__journal.Cart", 0);

  @ParameterizedTest
  @ValueSource(strings = {"read_committed", "read_uncommitted"})
  void aGroupReadsTheEventsAndCommitsItsOffset(String isolation) throws IOException {
    try (var served = new Served("suvanto.journal.checkpoint-after = 1")) {
      var entities = ((Engine) served.engine()).context().node().entities();
      var partition = await(entities.topic(EVENTS.topic())).partition(0);
      for (var key : List.of("ada", "bob")) {
        var event = new Event(1, "writer", List.of(), new byte[0], new byte[8]);
        await(entities.ask(partition, new Question.Append(key, 0, List.of(event), false)));
      }
      var consumer = served.consumer("group.id", "g", "isolation.level", isolation);
      consumer.subscribe(List.of(EVENTS.topic()));

      var keys = new ArrayList<String>();
      while (keys.size() < 2) {
        consumer.poll(Duration.ofMillis(20)).forEach(record -> keys.add(record.key()));
      }
      consumer.commitSync(Duration.ofSeconds(10));

      assertThat(keys).containsExactly("ada", "bob");
      assertThat(consumer.committed(Set.of(EVENTS)).get(EVENTS).offset())
          .isEqualTo(consumer.position(EVENTS));
    }
  }
}
