package dev.suvanto.mirror;

import static dev.suvanto.kafka.Served.await;
import static dev.suvanto.mirror.Clusters.numbers;
import static dev.suvanto.mirror.Clusters.send;
import static dev.suvanto.mirror.Clusters.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.TopicSpec;
import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.access.Rule;
import dev.suvanto.actors.cluster.Authority;
import dev.suvanto.codec.Codec;
import dev.suvanto.codec.KryoJson;
import dev.suvanto.kafka.Guarded;
import dev.suvanto.kafka.KafkaListener;
import dev.suvanto.kafka.Served;
import dev.suvanto.kafka.interop.Program;
import dev.suvanto.mirror.MirrorStatus.State;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReachingTheSourceTest {
  private static final String LOGIN =
      "org.apache.kafka.common.security.scram.ScramLoginModule required username=copier password=";

  record Order(String id) {}

  @Test
  void aConfiguredMirrorSignsInOverTlsAndNoFailureShowsThePassword(@TempDir Path files)
      throws Exception {
    var authority = new Authority(files, "ours");
    var pem = authority.pem("127.0.0.1", "EC", authority);
    try (var source = new Served(Guarded.ON, Guarded.tls(pem))) {
      Guarded.addUser(source, "copier");
      Guarded.add(
          source,
          Rule.allow("copier", Operation.READ, Resource.topic("orders")),
          Rule.allow("copier", Operation.DESCRIBE_CONFIGS, Resource.topic("orders")));
      var orders = TopicSpec.of("orders", Codec.utf8(), Codec.kryo(Order.class));
      await(source.engine().topic(orders).send("ada", new Order("o-1")));
      var configured =
          """
          suvanto.mirror.mirrors = [{ from = "%s", topics = [orders], client {
            security.protocol = SASL_SSL, sasl.mechanism = SCRAM-SHA-256
            ssl.truststore { type = PEM, location = "%s" }
            "sasl.jaas.config" = "%s%s;" } }]
          """
              .formatted(source.address(), pem.get("tls.ca"), LOGIN, Guarded.PASSWORD);
      try (var target = new Served(configured)) {
        var here = target.engine();
        await(Mirroring.on(here).get(0).caughtUp());
        var copied = Clusters.entries(here, TopicSpec.of("orders", Codec.utf8(), Codec.bytes()));
        assertThat(new KryoJson(here.admin().shapes()).toJson(copied.get(0).value()))
            .contains("o-1");

        var other =
            Mirror.from(source.address(), "hidden")
                .named("other")
                .client("security.protocol", "SASL_SSL")
                .client("sasl.mechanism", "SCRAM-SHA-256")
                .client("ssl.truststore.type", "PEM")
                .client("ssl.truststore.location", pem.get("tls.ca").toString());
        for (var trial :
            new String[][] {
              {"wrong-horse;", "TLS and SASL"},
              {"two horses;", "sasl.jaas.config is malformed"},
              {Guarded.PASSWORD + ";", "Its user needs read"}
            }) {
          var mirror = other.client("sasl.jaas.config", LOGIN + trial[0]);
          assertThat(mirror.toString()).doesNotContain("horse");
          assertThatThrownBy(() -> await(here.run(mirror).done()))
              .hasMessageContaining(trial[1])
              .cause()
              .hasMessageNotContaining("horse")
              .hasNoCause();
        }
      }
    }
  }

  @Test
  void waitsForASourceThatIsNotThereYet() throws IOException {
    var address = Program.freeAddresses(1).get(0);
    var impatient = "suvanto.mirror { request-timeout = 1s, patience = 1ms }";
    try (var source = new Served("suvanto.kafka.listen = \"\"");
        var target = new Served(Clusters.QUICK, impatient)) {
      send(source.engine(), "late", 0, 3);
      var mirror = Mirror.from(address, "late");
      var run = target.engine().run(mirror);
      assertThatThrownBy(() -> await(target.engine().run(mirror.named("once").once()).done()))
          .hasMessageContaining("does not answer");
      Awaitility.await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> run.status().state() == State.RETRYING);

      KafkaListener.start(source.engine(), address);
      await(run.caughtUp());

      assertThat(values(target.engine(), "late")).isEqualTo(numbers(0, 3));
    }
  }
}
