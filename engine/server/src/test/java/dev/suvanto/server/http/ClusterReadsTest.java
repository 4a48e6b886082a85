package dev.suvanto.server.http;

import static dev.suvanto.server.http.Served.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.Pipeline;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("integration")
@Timeout(180)
class ClusterReadsTest {
  private static final String TAIL = "/v1/topics/t/tail";
  private static final List<String> VALUES =
      IntStream.range(0, 24).mapToObj(String::valueOf).toList();

  @TempDir Path folder;

  @Test
  void anyNodeAnswersAndTailsGoOnWhenALeaderLeaves() throws Exception {
    String seed = freeAddress();
    try (var b = node("b", seed, "found = on");
        var c = node("c", freeAddress(), "seeds = [\"" + seed + "\"]");
        var leaving = node("a", freeAddress(), "seeds = [\"" + seed + "\"]")) {
      join(b.engine.admin().createTopic("t", 6, Map.of("replicas", "3")));
      var pipeline = Pipeline.named("p");
      pipeline.from(TopicSpec.of("t", Codec.utf8(), Codec.utf8())).groupByKey().count("n");
      join(b.engine.run(pipeline).started());
      var moved = new ArrayList<String>();
      var stayed = new ArrayList<String>();
      try (var staying = c.tail(TAIL)) {
        String lastId;
        try (var first = leaving.tail(TAIL)) {
          VALUES.subList(0, 12).forEach(value -> send(leaving, value));
          lastId = read(first, moved, 6);
        }
        leaving.close();
        VALUES.subList(12, 24).forEach(value -> send(c, value));

        try (var second = b.tail(TAIL + "?cursor=" + lastId)) {
          read(second, moved, 24);
        }
        read(staying, stayed, 24);
      }

      assertThat(moved).containsExactlyInAnyOrderElementsOf(VALUES);
      assertThat(stayed).containsExactlyInAnyOrderElementsOf(VALUES);
      assertThat(c.get("/v1/topics/t/records?backward=true").findValuesAsText("value"))
          .containsExactlyInAnyOrderElementsOf(VALUES);
      assertThat(b.get("/v1/tables/t/rows").get("size").asInt()).isEqualTo(24);
      await()
          .atMost(Duration.ofSeconds(60))
          .until(() -> c.get("/v1/pipelines/p/stores/n").get("rows").size() == 24);
    }
  }

  private static void send(Served through, String value) {
    through.post("/v1/topics/t/records", "{\"key\":%s,\"value\":%s}".formatted(value, value));
  }

  private static String read(EventReader tail, List<String> values, int total) throws IOException {
    String id = "";
    while (values.size() < total) {
      var event = tail.next();
      assertThat(event.name()).as(event.data()).isNotEqualTo("problem");
      values.addAll(Contract.parse(event.data()).findValuesAsText("value"));
      id = event.id();
    }
    return id;
  }

  private Served node(String name, String address, String joining) {
    String settings = "cluster { address = \"%s\", %s }".formatted(address, joining);
    var node = new Served(folder.resolve(name), settings);
    join(node.engine.ready());
    return node;
  }

  private static String freeAddress() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return "127.0.0.1:" + socket.getLocalPort();
    }
  }
}
