package dev.suvanto.kafka.interop;

import static dev.suvanto.access.Operation.WRITE;
import static dev.suvanto.kafka.Served.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import dev.suvanto.access.Resource;
import dev.suvanto.access.Rule;
import dev.suvanto.actors.cluster.Authority;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.access.Credential;
import dev.suvanto.kafka.Guarded;
import dev.suvanto.kafka.KafkaListener;
import dev.suvanto.kafka.RawClient;
import dev.suvanto.kafka.Served;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Access control across processes and nodes. */
@Tag("integration")
class SecuredTest {
  private static final String WRONG = "mistyped-secret";

  @TempDir Path scratch;

  private Map<String, Object> certificates() throws Exception {
    var authority = new Authority(scratch, "ours");
    return authority.pem("127.0.0.1", "EC", authority);
  }

  private static List<String> kcat(
      String address, Object ca, String mechanism, String user, String password, String words) {
    return List.of(
        "kcat -b %s -X security.protocol=SASL_SSL -X ssl.ca.location=%s -X sasl.mechanism=%s -X sasl.username=%s -X sasl.password=%s %s"
            .formatted(address, ca, mechanism, user, password, words)
            .split(" ", -1));
  }

  /** An engine that lives until it is killed. */
  public static void main(String[] settings) throws InterruptedException {
    var engine = Suvanto.open(Path.of(settings[0]), ConfigFactory.parseString(settings[1]));
    await(engine.admin().access().putUser("root", Guarded.PASSWORD));
    await(engine.admin().createTopic("t", 1, Map.of()));
    System.out.println("Serving");
    Thread.currentThread().join();
  }

  @Test
  void kcatSignsInOverTlsAndTheFinestLogHoldsNoSecret() throws Exception {
    var files = certificates();
    var ca = files.get("tls.ca");
    var address = Program.freeAddresses(1).get(0);
    var settings =
        String.join(
            "\n",
            Guarded.ON,
            Guarded.tls(files),
            "suvanto.kafka.listen = \"" + address + "\"",
            "pekko.loglevel = DEBUG");
    var command =
        Program.java(SecuredTest.class.getName(), scratch.resolve("data").toString(), settings);
    command.replaceAll(word -> word.replace("defaultLogLevel=warn", "defaultLogLevel=trace"));
    try (var server = new Program(scratch, "", command)) {
      server.awaitSaying("Serving");
      for (var mechanism : List.of("SCRAM-SHA-256", "SCRAM-SHA-512", "PLAIN")) {
        Program.run(
            scratch,
            mechanism + "\n",
            kcat(address, ca, mechanism, "root", Guarded.PASSWORD, "-P -t t"));
        try (var swapped =
            new Program(scratch, "", kcat(address, ca, mechanism, Guarded.PASSWORD, WRONG, "-L"))) {
          swapped.awaitSaying("name or the password is wrong");
        }
      }
      try (var clear = new RawClient(address)) {
        clear.write(("\0root\0" + Guarded.PASSWORD).getBytes(UTF_8));
        server.awaitSaying("does not use TLS");
      }

      assertThat(
              Program.run(
                  scratch,
                  "",
                  kcat(
                      address,
                      ca,
                      "SCRAM-SHA-512",
                      "root",
                      Guarded.PASSWORD,
                      "-G g -X auto.offset.reset=earliest -e -q t")))
          .isEqualTo("SCRAM-SHA-256\nSCRAM-SHA-512\nPLAIN\n");
      byte[] password = Guarded.PASSWORD.getBytes(UTF_8);
      assertThat(server.said())
          .contains("DEBUG", "failed to sign in")
          .doesNotContain(
              Guarded.PASSWORD,
              WRONG,
              HexFormat.of().formatHex(password),
              Arrays.toString(password).substring(1, 40),
              Files.readAllLines(Path.of(files.get("tls.key").toString())).get(1))
          .doesNotContainPattern("8192:[A-Za-z0-9+/]{32}:");
    }
  }

  @Test
  void usersAndRulesHoldOnEveryNode() throws Exception {
    var addresses =
        Program.freeAddresses(3).stream().map(address -> "\"" + address + "\"").toList();
    var nodes = new ArrayList<Served>();
    try {
      for (var address : addresses) {
        nodes.add(
            new Served(
                Guarded.ON,
                "suvanto.cluster { address = %s, seeds = %s, found = %s }"
                    .formatted(address, addresses, nodes.isEmpty())));
      }
      nodes.forEach(node -> await(KafkaListener.of(node.engine()).orElseThrow().ready()));
      var first = nodes.get(0);
      await(first.engine().admin().createTopic("t", 6, Map.of()));
      Guarded.addUser(first, "ann");
      Guarded.add(first, Rule.allow("ann", WRITE, Resource.topic("t")));
      var producers =
          nodes.stream()
              .map(
                  node ->
                      node.producer(
                          Guarded.as(
                              "SCRAM-SHA-512",
                              "ann",
                              Guarded.PASSWORD,
                              "enable.idempotence",
                              "false")))
              .toList();
      for (int partition = 0; partition < 6; partition++) {
        assertThat(
                producers
                    .get(partition % 3)
                    .send(new ProducerRecord<>("t", partition, "k", "v"))
                    .get()
                    .offset())
            .isZero();
      }

      Guarded.add(nodes.get(2), Rule.deny("ann", WRITE, Resource.topic("t")));
      nodes.forEach(
          node -> assertThat(await(node.engine().admin().access().listRules())).hasSize(2));
      for (int partition = 0; partition < 6; partition++) {
        assertThatThrownBy(
                producers.get(partition % 3).send(new ProducerRecord<>("t", partition, "k", "v"))
                    ::get)
            .hasCauseInstanceOf(TopicAuthorizationException.class);
      }
      assertThat(nodes.stream().map(SecuredTest::saltOfAStranger).distinct()).hasSize(1);
    } finally {
      for (var node : nodes) {
        node.close();
      }
    }
  }

  /** A real user's is the same on all nodes, so this one must be too. */
  private static ByteBuffer saltOfAStranger(Served node) {
    var access = ((Engine) node.engine()).context().access();
    return ByteBuffer.wrap(
        access.challenge("stranger", Credential.Hash.SHA256).credential().salt());
  }
}
