package dev.suvanto.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Outgoing;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.server.http.HttpApi;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupCommandsTest {
  @Test
  void aStuckConsumerIsDiagnosedThroughAServer(@TempDir Path folder) throws Exception {
    var config = ConfigFactory.parseString("suvanto.group.stuck-after = 200ms");
    try (var engine = Suvanto.open(folder, config);
        var api = HttpApi.start("127.0.0.1", 0, () -> engine, ConfigFactory.load())) {
      var topic = engine.topic(TopicSpec.of("orders", Codec.utf8(), Codec.int32()).partitions(2));
      for (int i = 0; i < 5; i++) {
        topic.send(Outgoing.of("k", i).toPartition(0)).toCompletableFuture().join();
      }
      var release = new CompletableFuture<String>();
      topic
          .group("billing")
          .member("biller")
          .forEachAsync(
              entry -> entry.offset() == 2 ? release : CompletableFuture.completedFuture("done"));
      String where = " --server " + api.url();

      try {
        await()
            .atMost(Duration.ofSeconds(60))
            .untilAsserted(
                () ->
                    assertThat(Shell.exec("", "group describe billing" + where).out())
                        .containsPattern("orders +0 +2 +5 +3 +\\S+ +\\d+s +handling +\\d+s")
                        .containsPattern("orders +1 .* caught-up")
                        .contains("orders-0 STUCK: A handler of member 'biller'", "offset 2"));
        assertThat(Shell.exec("", "group describe billing --json" + where).out())
            .contains("\"state\":\"HANDLING\"", "\"stuck\":true", "\"atOffset\":2");
        assertThat(Shell.exec("", "group list" + where).out())
            .containsPattern("billing +1 +2 +3 +1 +\\d+s +handling");
      } finally {
        release.complete("done");
      }
    }
  }
}
