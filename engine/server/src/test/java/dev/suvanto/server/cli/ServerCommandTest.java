package dev.suvanto.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.server.endpoint.Daemons;
import dev.suvanto.server.http.HostAndPort;
import dev.suvanto.server.output.Messages;
import dev.suvanto.server.output.Results;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerCommandTest {
  @TempDir Path folder;

  @Test
  void aStartThatCannotWorkSaysWhy() throws IOException {
    Path other = folder.resolve("other");
    Path broken = Files.writeString(folder.resolve("a.conf"), "suvanto.http.max-cursors = many");
    try (var first = new RunningServer(folder.resolve("data")).ready()) {
      String server = "server --data " + other;

      assertThat(Shell.exec("", "server --data " + folder.resolve("data")).failure())
          .contains(folder.toString());
      assertThat(Shell.exec("", server + " --http " + first.url().getAuthority()).failure())
          .contains("cannot listen");
      assertThat(Shell.exec("", server + " --config " + folder.resolve("none.conf")).failure())
          .contains("none.conf");
      assertThat(Shell.exec("", server + " --http 127.0.0.1:0 --config " + broken).failure())
          .contains("a.conf", "max-cursors");
      assertThat(other).doesNotExist();
    }
  }

  @Test
  void kafkasClientsAndTheCommandLineShareTopics() throws Exception {
    try (var server = new RunningServer(folder.resolve("data"), "--kafka", "127.0.0.1:0").ready();
        var admin = Admin.create(Map.<String, Object>of("bootstrap.servers", server.kafka()))) {
      Shell.exec("", "topic create t --server " + server.url()).lines();

      assertThat(admin.listTopics().names().get()).containsExactly("t");
      assertThat(
              Shell.exec(
                      "", "server --data " + folder.resolve("other") + " --kafka " + server.kafka())
                  .failure())
          .contains("cannot be served at " + server.kafka());
    }
  }

  @Test
  void aDownedEngineIsStartedAgainBehindTheSamePortAndFoundsNothing() {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    var console =
        new Console(
            InputStream.nullInputStream(),
            new Results(out),
            new Messages(err, false, () -> 0),
            new CompletableFuture<>());
    var founds = new CopyOnWriteArrayList<Boolean>();
    var lives = new CopyOnWriteArrayList<Suvanto>();
    var serving =
        new Serving(
            console,
            config -> {
              founds.add(config.getBoolean("suvanto.cluster.found"));
              Suvanto engine = Suvanto.open(folder);
              lives.add(engine);
              return downedWhenClosed(engine);
            });
    Config config =
        ConfigFactory.parseString("suvanto.cluster.found = on").withFallback(ConfigFactory.load());
    var running =
        CompletableFuture.runAsync(
            () -> serving.run(new HostAndPort("127.0.0.1", 0), config), new Daemons("server"));
    await().until(() -> out.size() > 0);
    String where = " --server " + err.toString(UTF_8).replaceAll("(?s).*(http://\\S+).*", "$1");
    Shell.exec("", "topic create t" + where).lines();

    lives.get(0).close();

    await()
        .until(() -> lives.size() == 2 && Shell.exec("", "topic describe t" + where).status() == 0);
    console.interrupted().complete(null);
    running.join();
    assertThat(founds).containsExactly(true, false);
    assertThat(out.toString(UTF_8)).isEqualTo("ready\n");
  }

  @Test
  void twoServersFormAClusterWhoseDirectoriesOnlyServersMayOpen() throws IOException {
    var addresses = twoFreeAddresses();
    String first = addresses.get(0);
    String second = addresses.get(1);
    try (var a = new RunningServer(folder.resolve("a"), "--cluster", first, "--found").ready();
        var b =
            new RunningServer(
                    folder.resolve("b"),
                    "--cluster",
                    second,
                    "--seed",
                    first,
                    second,
                    "--rack",
                    "east")
                .ready()) {
      assertThat(Shell.exec("", "node list --server " + b.url()).out())
          .containsPattern(first + " +- +up")
          .containsPattern(second + " +east +up");
      Shell.exec("", "topic create t --partitions 4 --replicas 1 --server " + b.url()).lines();
      Shell.exec("x\ny\n", "produce t --format lines --server " + b.url()).lines();
      assertThat(Shell.exec("", "consume t --server " + a.url()).lines()).hasSize(2);
    }

    for (String member : List.of("a", "b")) {
      assertThat(Shell.exec("", "topic create u --data " + folder.resolve(member)).failure())
          .contains("cluster", "--server URL");
    }
  }

  @Test
  void anEmptyFounderWaitsForEverySeed() throws IOException {
    var seeds = twoFreeAddresses();
    try (var founder = founder(seeds)) {
      // Longer than a seed's silence is borne by a node that may go on without it.
      await()
          .during(Duration.ofSeconds(6))
          .atMost(Duration.ofSeconds(10))
          .until(founder::isWaiting);

      try (var other =
          new RunningServer(
              folder.resolve("b"), "--cluster", seeds.get(1), "--seed", seeds.get(0))) {
        founder.ready();
        other.ready();
      }
    }
  }

  @Test
  void aFounderThatIsItsOwnOnlySeedWaitsForNobody() throws IOException {
    try (var founder = founder(twoFreeAddresses().subList(0, 1))) {
      founder.ready();
    }
  }

  @Test
  void aLoneNodesDataFoundsAClusterWithoutItsSeeds() throws IOException {
    Shell.exec("", "topic create t --data " + folder.resolve("a")).lines();

    try (var founder = founder(twoFreeAddresses()).ready()) {
      assertThat(Shell.exec("", "topic describe t --server " + founder.url()).status()).isZero();
    }
  }

  /** It is the first of its seeds. */
  private RunningServer founder(List<String> seeds) {
    var options = "--found --cluster %s --seed %s".formatted(seeds.get(0), String.join(" ", seeds));
    return new RunningServer(folder.resolve("a"), options.split(" ", -1));
  }

  private static List<String> twoFreeAddresses() throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (var one = new ServerSocket(0, 1, loopback);
        var two = new ServerSocket(0, 1, loopback)) {
      return List.of("127.0.0.1:" + one.getLocalPort(), "127.0.0.1:" + two.getLocalPort());
    }
  }

  /** A real downing takes a split that lasts many seconds. */
  private static Suvanto downedWhenClosed(Suvanto engine) {
    var downed = new RefusedException(RefusedException.Reason.UNAVAILABLE, "Downed.");
    return (Suvanto)
        Proxy.newProxyInstance(
            Suvanto.class.getClassLoader(),
            new Class<?>[] {Suvanto.class},
            (proxy, method, args) ->
                method.getName().equals("whenClosed")
                    ? engine
                        .whenClosed()
                        .thenCompose(closed -> CompletableFuture.failedStage(downed))
                    : method.invoke(engine, args));
  }
}
