package dev.suvanto.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.kafka.KafkaListener;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MirrorCommandTest {
  private static Suvanto source;
  private static String mirror;

  @TempDir Path folder;

  record Order(String id, long cents) {}

  @BeforeAll
  static void start(@TempDir Path directory) {
    source =
        Suvanto.open(directory, ConfigFactory.parseString("suvanto.kafka.listen=\"127.0.0.1:0\""));
    var orders = source.topic(TopicSpec.of("orders", Codec.utf8(), Codec.kryo(Order.class)));
    orders.send("ada", new Order("o-1", 1990)).toCompletableFuture().join();
    mirror = "mirror --from " + KafkaListener.of(source).orElseThrow().bootstrapServers();
  }

  @AfterAll
  static void stop() {
    source.close();
  }

  @Test
  void copiesOnceIntoADirectory() {
    try (var shell = new Shell(folder, Shell.Way.DATA)) {
      assertThat(shell.run(mirror + " * --once").lines()).containsExactly("Copied 1 record.");
      assertThat(shell.run(mirror + " odrers --once").failure()).contains("no topic [odrers]");
      assertThat(shell.run("consume orders").lines())
          .singleElement()
          .asString()
          .contains("\"cents\":1990");
      assertThat(shell.run(mirror).status()).isEqualTo(2);
      assertThat(shell.run(mirror + " * --client-config absent").failure()).contains("absent");
    }
  }

  @Test
  void runsInAServerUntilItIsInterrupted() throws IOException {
    try (var shell = new Shell(folder, Shell.Way.SERVER)) {
      var interrupted = new CompletableFuture<Void>();
      var out = new ByteArrayOutputStream();
      var running =
          CompletableFuture.supplyAsync(
              () -> shell.run(InputStream.nullInputStream(), out, interrupted, mirror + " orders"));
      Awaitility.await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> shell.run("mirror --status").out().matches("(?s).*running +1 +1 +0 .*"));
      assertThat(shell.run(mirror + " orders").failure()).contains("already runs");
      interrupted.complete(null);

      assertThat(running.join().lines()).containsExactly("Copied 1 record.");
      assertThat(shell.run("mirror --stop default").out()).contains("stopped");
      for (var config :
          new String[] {
            "ssl.truststore.location=trust.pem", "sasl.jaas.config=a.Module required;"
          }) {
        var file = shell.file("client.properties", config);
        assertThat(shell.run(mirror + " orders --client-config", file).failure())
            .contains("cannot be given through HTTP");
      }
      var borrowed =
          shell.file("client.properties", "security.protocol=sasl_plaintext\nsasl.mechanism=PLAIN");
      assertThat(shell.run(mirror + " orders --client-config", borrowed).failure())
          .contains("SASL needs sasl.jaas.config");
    }
  }
}
