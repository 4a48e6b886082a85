package dev.suvanto.sql.capture;

import static dev.suvanto.sql.capture.Source.await;
import static dev.suvanto.sql.capture.Source.contents;
import static dev.suvanto.sql.capture.Source.log;
import static dev.suvanto.sql.capture.Source.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.Isolation;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.actors.catalog.NodeInfo;
import dev.suvanto.engine.Engine;
import dev.suvanto.sql.Capture;
import dev.suvanto.sql.Connector;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No gap and no duplicate when the engine, a node or the database dies. */
@Tag("integration")
class CaptureCrashTest {
  private static final int ROWS = 60_000;
  private static final String HASTY =
      "suvanto.group { session-timeout = 1500ms, heartbeat-interval = 200ms }\n";

  private static Source db;

  @TempDir Path directory;
  private final List<Suvanto> engines = new ArrayList<>();

  @BeforeAll
  static void start() throws IOException {
    db = new Source();
  }

  @AfterEach
  void closeEngines() {
    engines.forEach(this::crash);
  }

  @AfterAll
  static void stop() {
    db.close();
  }

  /** With 10 ms, parts of the copy are committed before the crash. */
  @ParameterizedTest
  @ValueSource(strings = {"10m", "10ms"})
  void aCrashDuringTheFirstCopyRepeatsNoRow(String longest) throws SQLException {
    var table = "copy_" + longest;
    db.run(
        "CREATE TABLE %s (id int PRIMARY KEY, n int)".formatted(table),
        "INSERT INTO %s SELECT g, 0 FROM generate_series(1, %d) g".formatted(table, ROWS));
    var settings = "suvanto.sql.capture.longest-transaction = " + longest;
    var capture = db.capture(table);
    boolean inParts = longest.equals("10ms");
    crashAtFirstRecord(open(settings), capture, inParts);

    db.run("DELETE FROM %1$s WHERE id = 1; UPDATE %1$s SET n = 1 WHERE id = 2".formatted(table));
    var engine = open(settings);
    var connector = engine.run(capture.once());
    await(connector.done());
    assertThat(await(connector.status()).records()).as("rows left to copy").isGreaterThan(1000);
    assertThat(contents(engine, capture).equals(db.rows(table))).isTrue();
    assertNoDuplicates(log(engine, capture));
  }

  @Test
  void aTransactionCommittedInPartsGoesOnWhereItWasCut() throws SQLException {
    db.run("CREATE TABLE parts (id int PRIMARY KEY)");
    var settings = "suvanto.sql.capture.longest-transaction = 10ms";
    var capture = db.capture("parts");
    var first = open(settings);
    await(first.run(capture.once()).done());
    db.run("INSERT INTO parts SELECT generate_series(1, %d)".formatted(ROWS));
    crashAtFirstRecord(first, capture, true);

    var engine = open(settings);
    var connector = engine.run(capture.once());
    await(connector.done());
    assertThat(await(connector.status()).records()).isBetween(1L, ROWS - 1L);
    assertThat(log(engine, capture).size()).isEqualTo(ROWS);
    assertThat(contents(engine, capture).size()).isEqualTo(ROWS);
  }

  @Test
  void aFormerOwnerCanCommitNothing() throws SQLException {
    var engine = (Engine) open("");
    var capture = db.capture("fenced");
    var settings = CaptureSettings.of(engine.context().config());
    var pulse = new Pulse(new CompletableFuture<Void>());
    try (var former = new Destination(engine, capture.spec(), settings, pulse, new LongAdder())) {
      former.takeOver();
      var checkpoint =
          Checkpoint.first(new Checkpoint.Origin("1/db", "t", former.topicId().orElseThrow()));
      former.write("1", "{}", Optional.empty());
      former.commit(checkpoint.at(10, 0));
      former.write("2", "{}", Optional.empty());
      try (var next = new Destination(engine, capture.spec(), settings, pulse, new LongAdder())) {
        assertThat(next.takeOver()).contains(checkpoint.at(10, 0));
        assertThatThrownBy(() -> former.commit(checkpoint.at(20, 0)))
            .hasFieldOrPropertyWithValue("reason", RefusedException.Reason.FENCED);
      }
    }
    assertThat(log(engine, capture)).containsExactly("1={}");
  }

  @Test
  void anotherNodeTakesOverFromOneThatDies() throws Exception {
    var nodes = cluster();
    var capture = db.capture("roaming").partitions(3);
    try (var writes = new RandomWrites(db, "roaming", 9)) {
      var owner = nodes.get(0).run(capture);
      await(owner.caughtUp());
      writes.start();
      var standby = nodes.get(1).run(capture);
      await(standby.caughtUp());
      assertThat(await(standby.status()).members()).isEqualTo(2);
      var catalog = ((Engine) nodes.get(1)).context().node().catalog();
      until(
          () ->
              catalog.state().nodes().stream().filter(NodeInfo::voter).count() == 3
                  && catalog.state().topics().stream()
                      .flatMap(topic -> topic.partitions().stream())
                      .allMatch(info -> info.inSync().size() == 3));
      awaitMore(owner);
      assertThat(await(standby.status()).records()).isZero();

      crash(nodes.get(0));
      awaitMore(standby);
      writes.finish();
      await(standby.caughtUp());
      writes.assertEachVersionIsIn(Source.entries(nodes.get(2), capture));
      assertThat(contents(nodes.get(2), capture).keySet())
          .containsExactlyInAnyOrderElementsOf(
              db.column("SELECT row_to_json(k) FROM (SELECT id, region FROM roaming) k"));
    }
  }

  private void crashAtFirstRecord(Suvanto engine, Capture capture, boolean committed) {
    var crashed = new CompletableFuture<Void>();
    var reader =
        engine
            .topic(capture.spec())
            .reader()
            .isolation(committed ? Isolation.COMMITTED : Isolation.UNCOMMITTED)
            .stopAfter(1)
            .forEach(entry -> ((Engine) engine).crash().thenRun(() -> crashed.complete(null)));
    await(reader.ready());
    engine.run(capture);
    await(crashed);
  }

  private static void assertNoDuplicates(List<String> log) {
    assertThat(log.stream().distinct().count()).isEqualTo(log.size());
  }

  private static void awaitMore(Connector connector) {
    long before = await(connector.status()).records();
    until(() -> await(connector.status()).records() > before + 100);
  }

  private Suvanto open(String settings) {
    return open(directory, ConfigFactory.parseString(HASTY + settings));
  }

  private Suvanto open(Path data, Config settings) {
    var engine = Suvanto.open(data, settings.withFallback(Source.QUICK));
    engines.add(engine);
    return engine;
  }

  private void crash(Suvanto engine) {
    await(((Engine) engine).crash());
    await(engine.closeAsync()); // Only ends its ActorSystem by now.
  }

  private List<Suvanto> cluster() throws IOException {
    var addresses = new ArrayList<String>();
    while (addresses.size() < 3) {
      try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        addresses.add("\"127.0.0.1:" + free.getLocalPort() + "\"");
      }
    }
    for (var address : addresses) {
      var settings =
          "suvanto.cluster { address = %s, seeds = %s, found = %s }"
              .formatted(address, addresses, engines.isEmpty());
      open(directory.resolve("node" + engines.size()), ConfigFactory.parseString(HASTY + settings));
    }
    engines.forEach(node -> await(node.ready()));
    return List.copyOf(engines);
  }
}
