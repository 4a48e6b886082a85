package dev.suvanto.actors.cluster;

import static dev.suvanto.actors.cluster.Processes.check;
import static dev.suvanto.actors.cluster.Processes.config;
import static dev.suvanto.actors.cluster.Processes.freeAddress;
import static dev.suvanto.actors.cluster.Processes.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.actors.network.LinkEvent;
import dev.suvanto.actors.network.NodeAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
  private static final String LOOPBACK = "127.0.0.1";

  /** These are only ever checked: nothing binds them or connects to them. */
  private static final NodeAddress NEAR = new NodeAddress(LOOPBACK, 7355);

  private static final NodeAddress FAR = new NodeAddress("192.0.2.1", 7355);

  private final Processes processes = new Processes();
  private final Path directory;
  private final Authority ours;

  TlsTest(@TempDir Path directory) throws Exception {
    this.directory = directory;
    ours = new Authority(directory, "ours");
  }

  @AfterEach
  void stop() {
    processes.close();
  }

  @Test
  void nodesOfOneAuthorityTalkAndOthersAreKeptOut() throws Exception {
    var theirs = new Authority(directory, "theirs");
    var seed = freeAddress();
    var seeds = List.of(seed);
    var first = processes.echo(config(seed, seeds, ours.pem(LOOPBACK, "RSA", ours)));
    var outsiders =
        List.of(
            processes.echo(config(freeAddress(), seeds, theirs.pem(LOOPBACK, "EC", ours, theirs))),
            processes.echo(config(freeAddress(), seeds, Map.of())));
    // Any datagram that got in, even one way, would be announced as foreign.
    first.network().belongTo(new UUID(0, 1));
    outsiders.forEach(outsider -> outsider.network().belongTo(new UUID(0, 2)));
    outsiders.forEach(outsider -> outsider.network().hold(seed));

    var second = processes.echo(config(freeAddress(), seeds, ours.pkcs12(LOOPBACK)));
    second.network().hold(seed);
    until(() -> second.network().isUp(seed));
    assertThat(second.calls().call(seed, ArteryTest.batch(300_000)).join().recordCount()).isOne();

    for (var outsider : outsiders) {
      until(() -> !outsider.events().isEmpty());
      assertThat(outsider.events()).noneMatch(LinkEvent.Up.class::isInstance);
    }
    assertThat(first.events()).allMatch(event -> event.peer().equals(second.network().self()));
    assertThat(second.system().settings().toString()).doesNotContain(Authority.PASSWORD);
  }

  @Test
  void anAddressOffLoopbackNeedsTlsOrConsent() throws Exception {
    var disguised = new NodeAddress("127.0.0.1.example", 7355);
    for (var config :
        List.of(
            config(FAR, List.of(), Map.of()),
            config(disguised, List.of(), Map.of()),
            config(NEAR, List.of(FAR), Map.of()),
            config(NEAR, List.of(), Map.of("bind", "0.0.0.0:7355")))) {
      assertThatThrownBy(() -> check(config)).hasMessageContaining("is not on loopback");
    }
    var files = ours.pem(FAR.host(), "EC", ours);
    assertThatCode(() -> check(config(FAR, List.of(), files))).doesNotThrowAnyException();
    assertThatCode(() -> check(config(FAR, List.of(), Map.of("insecure", true))))
        .doesNotThrowAnyException();
  }

  @Test
  void aCertificateThatOthersWouldRefuseStopsTheStart() throws Exception {
    var wrongKey = ours.pem(LOOPBACK, "EC", ours);
    wrongKey.put("tls.key", ours.pem(LOOPBACK, "EC", ours).get("tls.key"));
    var wrongName = ours.pem("127.0.0.2", "EC", ours);
    var wrongAuthority = ours.pem(LOOPBACK, "EC", new Authority(directory, "theirs"));
    for (var files : List.of(wrongKey, wrongName, wrongAuthority)) {
      assertThatThrownBy(() -> check(config(NEAR, List.of(), files)))
          .hasMessageContaining("would refuse this node's certificate");
    }
  }

  @Test
  void errorsNameTheSettingAndShowNoSecret() throws Exception {
    var wrongPassword = ours.pkcs12(LOOPBACK);
    wrongPassword.put("tls.key-store-password", Authority.PASSWORD + "!");
    assertRefused(wrongPassword, "key-store-password", Authority.PASSWORD);

    var files = ours.pem(LOOPBACK, "EC", ours);
    var key = Files.readString(Path.of(String.valueOf(files.get("tls.key"))));
    var secret = key.lines().toList().get(1);
    files.put("tls.key", key);
    assertRefused(files, "tls.key names must exist", secret);

    var torn = Files.writeString(directory.resolve("torn.pem"), key.substring(0, 100));
    files.put("tls.key", torn.toString());
    assertRefused(files, "unencrypted key", secret);

    files.remove("tls.ca");
    assertRefused(files, "needs either", secret);
  }

  private static void assertRefused(Map<String, Object> files, String words, String secret) {
    assertThatThrownBy(() -> check(config(NEAR, List.of(), files)))
        .hasMessageContaining(words)
        .hasMessageNotContaining(secret)
        .hasNoCause();
  }
}
