package dev.suvanto.kafka;

import static dev.suvanto.kafka.Served.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaListenerTest {
  @TempDir Path directory;

  @Test
  void aConfiguredListenerNamesItselfAndClosesWithItsEngine() throws Exception {
    var served = new Served();
    try (served) {
      var cluster = served.admin().describeCluster();

      assertThat(cluster.nodes().get())
          .singleElement()
          .satisfies(
              node -> assertThat(node.host() + ":" + node.port()).isEqualTo(served.address()))
          .isEqualTo(cluster.controller().get());
      assertThat(served.admin().listTopics().names().get()).isEmpty();
    }
    assertThat(KafkaListener.of(served.engine())).isEmpty();
  }

  @Test
  void anEngineHasNoListenerUntilAskedAndThenOnlyOne() {
    try (var engine = Suvanto.open(directory)) {
      assertThat(KafkaListener.of(engine)).isEmpty();
      var first = KafkaListener.start(engine, "127.0.0.1:0");
      await(first.ready());

      assertThatThrownBy(() -> KafkaListener.start(engine, "127.0.0.1:0"))
          .hasMessageContaining("already serves Kafka's protocol at " + first.bootstrapServers());

      await(first.close());
      assertThat(KafkaListener.start(engine, first.bootstrapServers()).bootstrapServers())
          .isEqualTo(first.bootstrapServers());
    }
  }

  @Test
  void anAddressThatOthersCouldReachIsRefusedBeforeItIsBound() {
    try (var engine = Suvanto.open(directory)) {
      assertThatThrownBy(() -> KafkaListener.start(engine, "0.0.0.0:0"))
          .isInstanceOf(RefusedException.class)
          .hasMessageContainingAll("not on loopback", "suvanto.access.insecure");
      assertThatThrownBy(() -> KafkaListener.start(engine, "9092"))
          .hasMessageContaining("not HOST:PORT");
    }
    var insecure =
        ConfigFactory.parseString("suvanto { access.insecure = on, kafka.listen = \"0.0.0.0:0\" }");
    assertThatThrownBy(() -> Suvanto.open(directory, insecure))
        .hasMessageContaining("suvanto.kafka.advertise");
  }

  @Test
  void aTakenPortFailsTheStartAndLeavesTheDirectoryFree() throws Exception {
    try (var served = new Served()) {
      var same = ConfigFactory.parseString("suvanto.kafka.listen = \"" + served.address() + "\"");

      assertThatThrownBy(() -> Suvanto.open(directory, same))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("cannot be served at " + served.address());
    }
    try (var engine = Suvanto.open(directory)) {
      assertThat(engine.ready()).succeedsWithin(Duration.ofSeconds(60));
    }
  }
}
