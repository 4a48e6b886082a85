package dev.suvanto.kafka;

import static dev.suvanto.access.Operation.DESCRIBE;
import static dev.suvanto.access.Operation.READ;
import static dev.suvanto.kafka.Served.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.access.Resource;
import dev.suvanto.access.Rule;
import dev.suvanto.actors.cluster.Authority;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.UnsupportedSaslMechanismException;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** TLS, SASL, and how a session ends. */
class SignInTest {
  @TempDir static Path files;
  private static Map<String, Object> serverFiles;
  private static Authority authority;
  @AutoClose private static Served secured;

  @AutoClose
  private static final Served CLEAR = new Served(Guarded.ON, "suvanto.access.insecure = on");

  @BeforeAll
  static void start() throws Exception {
    authority = new Authority(files, "ours");
    serverFiles = authority.pem("127.0.0.1", "EC", authority);
    secured = new Served(Guarded.ON, Guarded.tls(serverFiles));
    Guarded.addUser(secured, "root");
    Guarded.addUser(CLEAR, "root");
  }

  private static String[] overTls(
      String mechanism, String user, String password, String... others) {
    return Guarded.as(
        mechanism,
        user,
        password,
        Stream.concat(
                Stream.of(
                    "security.protocol",
                    "SASL_SSL",
                    "ssl.truststore.type",
                    "PEM",
                    "ssl.truststore.location",
                    serverFiles.get("tls.ca").toString()),
                Stream.of(others))
            .toArray(String[]::new));
  }

  private static String[] certificateOf(Authority issuer) throws Exception {
    return new String[] {
      "ssl.keystore.type",
      "PKCS12",
      "ssl.keystore.password",
      Authority.PASSWORD,
      "ssl.keystore.location",
      issuer.pkcs12("127.0.0.1").get("tls.key-store").toString()
    };
  }

  private static String[] withoutSasl(String... others) {
    return overTls(
        "PLAIN",
        "none",
        "none",
        Stream.concat(Stream.of("security.protocol", "SSL"), Stream.of(others))
            .toArray(String[]::new));
  }

  private static Set<String> topics(Served served, String... pairs) throws Exception {
    try (var admin = Admin.create(served.config(pairs))) {
      return admin.listTopics().names().get();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"SCRAM-SHA-256", "SCRAM-SHA-512", "PLAIN"})
  void aPasswordLetsAClientWriteAndReadAndAWrongOneLooksLikeAWrongName(String mechanism)
      throws Exception {
    var right = overTls(mechanism, "root", Guarded.PASSWORD);
    var large = "v".repeat(300_000);
    secured.ensure(mechanism);
    secured.producer(right).send(new ProducerRecord<>(mechanism, large)).get();

    assertThat(secured.read(List.of(new TopicPartition(mechanism, 0)), right))
        .extracting(ConsumerRecord::value)
        .containsExactly(large);
    for (var user : List.of("root", "nobody")) {
      assertThatThrownBy(() -> topics(secured, overTls(mechanism, user, "wrong")))
          .cause()
          .isInstanceOf(SaslAuthenticationException.class)
          .hasMessage("Authentication failed: the user's name or the password is wrong.");
    }
  }

  @Test
  void aCertificateNamesItsSubjectUnlessAPasswordFollows() throws Exception {
    secured.ensure("certified");
    secured.ensure("other");
    Guarded.add(secured, Rule.allow("CN=node", DESCRIBE, Resource.topic("certified")));
    var certificate = certificateOf(authority);

    assertThat(topics(secured, withoutSasl(certificate))).containsExactly("certified");
    assertThat(topics(secured, overTls("SCRAM-SHA-512", "root", Guarded.PASSWORD, certificate)))
        .contains("other");
  }

  @Test
  void aRequiredCertificateMustComeFromOurAuthority() throws Exception {
    try (var strict =
        new Served(
            Guarded.tls(serverFiles), "suvanto.access.tls.require-client-certificate = on")) {
      assertThat(topics(strict, withoutSasl(certificateOf(authority)))).isEmpty();
      for (var unfit :
          List.of(withoutSasl(), withoutSasl(certificateOf(new Authority(files, "ours"))))) {
        assertThatThrownBy(() -> topics(strict, unfit))
            .hasCauseInstanceOf(SslAuthenticationException.class);
      }
    }
  }

  @Test
  void withoutTlsThereIsNoPlainAndAStrangerHasLittleTime() throws Exception {
    try (var served = new Served(Guarded.ON, "suvanto.kafka.sign-in-timeout = 1s");
        var slow = new RawClient(served.address())) {
      await(KafkaListener.of(served.engine()).orElseThrow().ready());
      assertThatThrownBy(() -> topics(served, Guarded.as("PLAIN", "root", "any")))
          .cause()
          .isInstanceOf(UnsupportedSaslMechanismException.class)
          .hasMessageContaining("[SCRAM-SHA-256, SCRAM-SHA-512]");
      assertThat(slow.isAnswered()).isFalse();
    }
  }

  @Test
  void aLargeRequestIsOnlyForAClientThatHasSignedIn() throws Exception {
    var large = new ApiVersionsRequestData().setClientSoftwareName("n".repeat(20_000));
    try (var stranger = new RawClient(CLEAR.address());
        var known = Guarded.signIn(CLEAR, "root")) {
      stranger.send(large, 3);
      known.send(large, 3);
      assertThat(stranger.isAnswered()).isFalse();
      assertThat(known.isAnswered()).isTrue();
    }
  }

  @Test
  void aBadTokenIsRefusedAndEndsTheConnection() throws Exception {
    var tokens =
        Map.of(
            "PLAIN", List.of("", "root", "other\0root\0" + Guarded.PASSWORD, "\0root\0"),
            "SCRAM-SHA-256",
                List.of(
                    "",
                    "n,a=other,n=root,r=x",
                    "p=tls-unique,,n=root,r=x",
                    "n,,n=" + "a".repeat(15_000)));
    for (var mechanism : tokens.keySet()) {
      for (var token : tokens.get(mechanism)) {
        try (var client = new RawClient(CLEAR.address())) {
          Guarded.begin(client, mechanism, 1);
          assertThat(Errors.forCode(Guarded.step(client, token).errorCode()))
              .isEqualTo(Errors.SASL_AUTHENTICATION_FAILED);
          assertThat(client.isAnswered()).isFalse();
        }
      }
    }
  }

  @Test
  void aProofOfAnyOtherFormIsRefused() throws Exception {
    for (var proof : List.of("", "!", "AAAA", "A".repeat(43) + "=")) {
      try (var client = new RawClient(CLEAR.address())) {
        Guarded.begin(client, "SCRAM-SHA-256", 1);
        var nonce =
            new String(Guarded.step(client, "n,,n=root,r=x").authBytes(), UTF_8).split(",", -1)[0];
        assertThat(Guarded.step(client, "c=biws," + nonce + ",p=" + proof).errorCode())
            .isEqualTo(Errors.SASL_AUTHENTICATION_FAILED.code());
      }
    }
  }

  @Test
  void stepsOutOfTurnAreRefused() throws Exception {
    try (var early = new RawClient(CLEAR.address());
        var again = Guarded.signIn(CLEAR, "root");
        var halfway = new RawClient(CLEAR.address())) {
      assertThat(Guarded.step(early, "x").errorCode()).isEqualTo(Errors.ILLEGAL_SASL_STATE.code());
      assertThat(Guarded.begin(again, "PLAIN", 1).errorCode())
          .isEqualTo(Errors.ILLEGAL_SASL_STATE.code());
      Guarded.begin(halfway, "SCRAM-SHA-256", 1);
      assertThat(Guarded.step(halfway, "n,,n=root,r=x").errorCode()).isZero();
      halfway.send(new MetadataRequestData(), 1);
      assertThat(halfway.isAnswered()).isFalse();
    }
  }

  /** Kafka's client numbers the requests of SASL from near the largest int. */
  @Test
  void aLargeCorrelationIdIsNotTakenForTheLengthOfAList() throws Exception {
    try (var client = new RawClient(CLEAR.address())) {
      client.write(RawClient.frame(new ApiVersionsRequestData(), 0, Integer.MAX_VALUE));
      assertThat(client.isAnswered()).isTrue();
    }
  }

  @Test
  void theFirstHandshakeIsFollowedByBareTokens() throws Exception {
    for (var password : List.of(Guarded.PASSWORD, "x")) {
      try (var client = new RawClient(CLEAR.address())) {
        Guarded.begin(client, "PLAIN", 0);
        byte[] token = ("\0root\0" + password).getBytes(UTF_8);
        client.write(ByteBuffer.allocate(4 + token.length).putInt(token.length).put(token).array());
        boolean right = password.equals(Guarded.PASSWORD);
        assertThat(client.isAnswered()).isEqualTo(right);
        if (right) {
          assertThat(
                  client.call(new MetadataRequestData(), 1, new MetadataResponseData()).brokers())
              .hasSize(1);
        }
      }
    }
  }

  @Test
  void aNewPasswordOrADeletionEndsSessionsAndAWaitingFetchBringsNothing() throws Exception {
    CLEAR.ensure("t");
    Guarded.add(CLEAR, Rule.allow("ann", READ, Resource.topic("t")));
    Guarded.addUser(CLEAR, "ann");
    try (var client = Guarded.signIn(CLEAR, "ann")) {
      Guarded.addUser(CLEAR, "ann");
      client.send(new ApiVersionsRequestData(), 0);
      assertThat(client.isAnswered()).isFalse();
    }
    try (var client = Guarded.signIn(CLEAR, "ann");
        var root = Guarded.signIn(CLEAR, "root")) {
      client.send(Requests.fetch("t", 0).setMinBytes(1).setMaxWaitMs(50_000), Requests.FETCH);
      await(CLEAR.engine().admin().access().deleteUser("ann"));
      assertThat(Requests.store(root, "t", Requests.batchOf(1))).isEqualTo(Errors.NONE);
      assertThat(client.isAnswered()).isFalse();
    }
  }
}
