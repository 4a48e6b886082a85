package dev.suvanto.server.http;

import static dev.suvanto.server.http.Served.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.suvanto.Outgoing;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.server.embedded.HttpListener;
import dev.suvanto.server.http.EventReader.Event;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class TailTest {
  private static final String TAIL = "/v1/topics/live/tail";

  private Served served;
  private Topic<String, String> topic;
  private String lastId = "";

  @BeforeEach
  void start(@TempDir Path folder) {
    served = new Served(folder, "http.max-tails = 2");
    topic = served.engine.topic(TopicSpec.of("live", Codec.utf8(), Codec.utf8()).partitions(3));
    join(topic.send("old", "old"));
  }

  @AfterEach
  void stop() {
    served.close();
  }

  @Test
  void aClientThatComesBackMissesNothingAndGetsNothingTwice() throws Exception {
    try (var tail = served.tail(TAIL)) {
      join(topic.send(Outgoing.of("k", "one\n\nid: forged").toPartition(0)));
      assertThat(read(tail, 1)).containsExactly("one\n\nid: forged");
    }
    join(served.engine.admin().addPartitions("live", 4, true));
    IntStream.range(0, 4).forEach(p -> topic.send(Outgoing.of("k", "p" + p).toPartition(p)));

    var again = served.request(TAIL + "?from=oldest").header("Last-Event-ID", lastId);
    try (var tail = new EventReader(served.client, again)) {
      assertThat(read(tail, 4)).containsExactlyInAnyOrder("p0", "p1", "p2", "p3");
      join(served.engine.admin().addPartitions("live", 6, true));
      join(topic.send(Outgoing.of("k", "p5").toPartition(5)));
      assertThat(read(tail, 1)).containsExactly("p5");
    }
    assertThat(served.get("/v1/topics/live/records?cursor=" + lastId).get("records")).isEmpty();
  }

  @Test
  void itKeepsToItsKeyAndPartitionAndSaysWhyItEnds() throws Exception {
    try (var tail = served.tail(TAIL + "?key=a&partition=1")) {
      topic.send(Outgoing.of("a", "elsewhere").toPartition(0));
      topic.send(Outgoing.of("b", "another").toPartition(1));
      topic.send(Outgoing.of("a", "wanted").toPartition(1));
      assertThat(read(tail, 1)).containsExactly("wanted");

      join(served.engine.admin().deleteTopic("live"));
      Event last = tail.next();
      assertThat(last.name()).isEqualTo("problem");
      assertThat(last.data()).contains("Topic 'live' was deleted");
      assertThat(tail.ended()).isTrue();
    }
  }

  @Test
  void tailsAreFewAndOneThatIsLeftMakesRoom() throws Exception {
    try (var staying = served.tail(TAIL)) {
      staying.next();
      try (var leaving = served.tail(TAIL)) {
        leaving.next();
        assertThat(served.refusal(TAIL)).startsWith("503").contains("suvanto.http.max-tails");
      }
      await()
          .until(
              () -> {
                join(topic.send("k", "v"));
                return served.refusal(TAIL + "?partition=9").startsWith("404");
              });
    }
  }

  @Test
  void aClientThatStallsHoldsUpNeitherWritersNorClosing() throws Exception {
    int records = 600;
    try (var slow = served.tail(TAIL);
        var stalled = served.tail(TAIL)) {
      stalled.next();
      for (int n = 0; n < records; n++) {
        join(topic.whenWritable());
        topic.send("k", n + " ".repeat(50_000) + ".");
      }
      join(topic.flush());

      assertThat(read(slow, records).stream().map(value -> value.split(" ", 2)[0]))
          .isEqualTo(IntStream.range(0, records).mapToObj(String::valueOf).toList());
      assertThat(served.get("/v1/metrics").get("readRecords").asInt())
          .as("what both tails have taken from the log")
          .isBetween(records, 2 * records - 100);
      served.close();
      assertThat(HttpListener.of(served.engine)).isEmpty();
    }
  }

  private List<String> read(EventReader tail, int count) throws IOException {
    var values = new ArrayList<String>();
    while (values.size() < count) {
      Event event = tail.next();
      lastId = event.id();
      if (!event.name().isEmpty()) {
        assertThat(event.data()).hasSizeLessThan(400_000);
        assertThat(served.contract.faults("GET", TAIL, "text/event-stream", event.data()))
            .isEmpty();
        values.addAll(Contract.parse(event.data()).findValuesAsText("value"));
      }
    }
    return values;
  }
}
