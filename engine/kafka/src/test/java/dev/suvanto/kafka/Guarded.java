package dev.suvanto.kafka;

import static dev.suvanto.kafka.Served.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.access.Rule;
import dev.suvanto.actors.cluster.Authority;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.message.SaslHandshakeResponseData;

/** Settings and steps for an engine that has authentication on. */
public final class Guarded {
  public static final String ON = "suvanto.access { authentication = on, superusers = [root] }";
  public static final String PASSWORD = "correct-horse-battery";

  private Guarded() {}

  /** The files of {@link Authority} as settings. */
  public static String tls(Map<String, Object> files) {
    return ConfigFactory.parseMap(files).atPath("suvanto.access").root().entrySet().stream()
        .map(entry -> entry.getKey() + " = " + entry.getValue().render())
        .collect(Collectors.joining());
  }

  public static void addUser(Served served, String name) {
    await(served.engine().admin().access().putUser(name, PASSWORD));
  }

  public static void add(Served served, Rule... rules) {
    await(served.engine().admin().access().addRules(List.of(rules)));
  }

  /** A client's configs for SASL without TLS, followed by others, which may override them. */
  public static String[] as(String mechanism, String user, String password, String... others) {
    var module = mechanism.equals("PLAIN") ? "plain.PlainLoginModule" : "scram.ScramLoginModule";
    var jaas =
        "org.apache.kafka.common.security.%s required username=\"%s\" password=\"%s\";"
            .formatted(module, user, password);
    return Stream.concat(
            Stream.of(
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                mechanism,
                "sasl.jaas.config",
                jaas),
            Stream.of(others))
        .toArray(String[]::new);
  }

  public static String[] as(String user) {
    return as("SCRAM-SHA-256", user, PASSWORD);
  }

  static SaslHandshakeResponseData begin(RawClient client, String mechanism, int version)
      throws IOException {
    return client.call(
        new SaslHandshakeRequestData().setMechanism(mechanism),
        version,
        new SaslHandshakeResponseData());
  }

  static SaslAuthenticateResponseData step(RawClient client, String token) throws IOException {
    return client.call(
        new SaslAuthenticateRequestData().setAuthBytes(token.getBytes(UTF_8)),
        2,
        new SaslAuthenticateResponseData());
  }

  /** By PLAIN, so the engine must take passwords without TLS. */
  static RawClient signIn(Served served, String user) throws IOException {
    var client = new RawClient(served.address());
    begin(client, "PLAIN", 1);
    assertThat(step(client, "\0" + user + "\0" + PASSWORD).errorCode()).isZero();
    return client;
  }
}
