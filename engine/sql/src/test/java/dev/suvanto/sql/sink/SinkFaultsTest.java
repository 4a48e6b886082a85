package dev.suvanto.sql.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.Durability;
import dev.suvanto.OnError;
import dev.suvanto.engine.Engine;
import dev.suvanto.sql.Connector;
import dev.suvanto.sql.ConnectorStatus.State;
import dev.suvanto.sql.Connectors;
import dev.suvanto.sql.Database;
import dev.suvanto.sql.SqlSink;
import dev.suvanto.testkit.SimulatedCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Appends to a table with no key, where any record that is repeated or skipped shows. */
class SinkFaultsTest extends SinkFixture {
  @BeforeEach
  void createTable() {
    sql("CREATE TABLE t (n int)");
  }

  @Test
  void aKilledDatabaseIsWaitedFor() throws IOException {
    var connector = kit.engine().run(sink());
    sendNumbers(0, 100);
    kit.await(connector.caughtUp());
    postgres.kill();
    try {
      sendNumbers(100, 200);
      kit.advance(Duration.ofSeconds(2));
      var status = kit.await(connector.status());
      assertThat(status.state()).isEqualTo(State.RETRYING);
      assertThat(status.lag()).hasValue(100);
      assertThatThrownBy(() -> runOnce(sink())).hasMessageContaining("is unavailable");
    } finally {
      postgres.restart();
    }
    kit.await(connector.caughtUp());
    assertNumbersOnceEach(200);
  }

  @Test
  void anotherHostIsTried() throws IOException {
    sendNumbers(0, 5);
    try (var silent = new Socket()) {
      silent.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String url = postgres.url().replace("//", "//127.0.0.1:" + silent.getLocalPort() + ",");
      runOnce(SqlSink.of(EVENTS, Database.at(url)).table("t"));
    }
    assertNumbersOnceEach(5);
  }

  @Test
  void conflictsAndLostConnectionsAreRetriedAndSkipNothing() {
    sql(
        """
        CREATE SEQUENCE tries;
        CREATE FUNCTION trouble() RETURNS trigger LANGUAGE plpgsql AS $$
        DECLARE try int := nextval('tries');
        BEGIN
          IF try < 8 THEN RAISE serialization_failure; END IF;
          IF try = 8 THEN PERFORM pg_terminate_backend(pg_backend_pid()); END IF;
          RETURN NULL;
        END $$;
        CREATE TRIGGER trouble AFTER INSERT ON t EXECUTE FUNCTION trouble()""");
    sendNumbers(0, 50);
    runOnce(sink().onError(OnError.skip().retries(0)));
    assertNumbersOnceEach(50);
    assertThat(sql("SELECT last_value > 8 FROM tries")).containsExactly("t");
  }

  @Test
  void aCrashBeforeTheGroupHasCommittedRepeatsNothing() {
    kit.await(kit.engine().run(sink()).started());
    sendNumbers(0, 10);
    kit.awaitIdle();
    assertNumbersOnceEach(10);
    kit.faults().crash();
    kit.faults().restart();
    sendNumbers(10, 20);
    runOnce(sink());
    assertNumbersOnceEach(20);
  }

  @Test
  void aRestoredDatabaseIsFilledAgainEvenByAnIdleSink() {
    var connector = kit.engine().run(sink());
    sendNumbers(0, 10);
    kit.await(connector.caughtUp());
    sql("CREATE TABLE t0 AS TABLE t; CREATE TABLE o0 AS TABLE suvanto_offsets");
    String restore =
        "TRUNCATE t, suvanto_offsets; INSERT INTO t TABLE t0; INSERT INTO suvanto_offsets TABLE o0";
    sendNumbers(10, 20);
    kit.await(connector.caughtUp());
    sql(restore);
    sendNumbers(20, 30);
    kit.await(connector.caughtUp());
    assertNumbersOnceEach(30);

    sql(restore);
    kit.advance(Duration.ofSeconds(15));
    assertNumbersOnceEach(30);
  }

  @Test
  void offsetsThatAreStoredInTheFirstFormatAreGoneOnFrom() throws IOException {
    sendNumbers(0, 5);
    var topic = ((Engine) kit.engine()).context().node().catalog().state().existingTopic("events");
    try (var golden = getClass().getResourceAsStream("offsets-1.sql")) {
      sql(new String(golden.readAllBytes(), UTF_8).replace("TOPIC-ID", topic.id().toString()));
    }
    runOnce(sink());
    assertThat(sql("SELECT n FROM t ORDER BY n")).containsExactly("3", "4");
  }

  @Test
  void aStaleWriterIsFenced() {
    var stale = kit.engine().run(sink().named("stale"));
    kit.await(stale.started());
    var fresh = kit.engine().run(sink().named("fresh"));
    kit.await(fresh.started());
    sendNumbers(0, 10);
    kit.await(stale.caughtUp());
    kit.await(fresh.caughtUp());
    assertNumbersOnceEach(10);
    assertThat(kit.await(stale.status()).records()).isZero();
  }

  @Test
  void aTopicThatIsMadeAgainIsReadFromItsStart() {
    var connector = kit.engine().run(sink());
    sendNumbers(0, 10);
    kit.await(connector.caughtUp());
    kit.await(kit.engine().admin().deleteTopic(EVENTS.name()));
    kit.faults().restart();
    connector = kit.engine().run(sink().onError(OnError.stopPartition()));
    sendNumbers(10, 15);
    kit.await(connector.caughtUp());
    assertNumbersOnceEach(15);

    kit.await(kit.engine().admin().deleteTopic(EVENTS.name()));
    kit.advance(Duration.ofSeconds(1));
    sendNumbers(15, 18);
    kit.await(connector.caughtUp());
    assertNumbersOnceEach(18);
  }

  @Test
  void aLogThatWasCutIsFollowedFromTheCut() {
    var spec = EVENTS.durability(Durability.MEMORY);
    kit.await(kit.engine().topic(spec).ready());
    kit.await(kit.engine().run(sink()).started());
    sendNumbers(0, 10);
    kit.awaitIdle();
    assertNumbersOnceEach(10);
    kit.faults().powerCut();
    kit.faults().restart();
    var log = kit.await(kit.engine().admin().describeTopic(spec.name())).partitions().get(0).log();
    assertThat(log.orElseThrow().endOffset()).isLessThan(10);
    sendNumbers(10, 30);
    runOnce(sink());
    assertNumbersOnceEach(30);
  }

  @Test
  void aDroppedTableIsMadeAgainInFull() {
    sendNumbers(0, 10);
    runOnce(sink());
    sql("DROP TABLE t");
    runOnce(sink().createTable());
    assertNumbersOnceEach(10);
  }

  @Test
  void anUpsertRefusesATopicWhoseKeysHaveMoved() {
    sql("ALTER TABLE t ADD PRIMARY KEY (n)");
    sendNumbers(0, 3);
    kit.await(kit.engine().admin().addPartitions(EVENTS.name(), 9, true));

    assertThatThrownBy(() -> runOnce(sink().upsertBy("n")))
        .hasMessageContaining("has been given more partitions");
    assertThat(sql("SELECT n FROM t")).isEmpty();
  }

  @Test
  void purgedTombstonesStopAnUpsertThatNeverSawThem() {
    sql("ALTER TABLE t ADD PRIMARY KEY (n)");
    kit.await(
        kit.engine().topic(EVENTS.compacted().setting("delete.retention.ms", "1000")).ready());
    sendNumbers(0, 3);
    runOnce(sink().upsertBy("n"));
    send("0", null);
    for (int round = 0; round < 2; round++) {
      sendNumbers(3, 4);
      kit.await(kit.engine().admin().compact(EVENTS.name()));
      kit.advance(Duration.ofSeconds(2));
    }
    assertThatThrownBy(() -> runOnce(sink().upsertBy("n")))
        .hasMessageContaining("purged tombstones");

    sql("TRUNCATE t, suvanto_offsets");
    runOnce(sink().upsertBy("n"));
    assertThat(sql("SELECT n FROM t ORDER BY n")).containsExactly("1", "2", "3");
  }

  @Test
  void tombstonesThatWerePurgedWhileItWasBlockedStopAnUpsert() {
    var connector = blockedAfterKeyZero(false);
    send("0", null);
    purgeTombstones();
    sql("ALTER TABLE t ADD more int");
    connector.resume();
    assertThatThrownBy(() -> kit.await(connector.caughtUp()))
        .hasMessageContaining("purged tombstones");
  }

  @Test
  void tombstonesWhoseValuesWereGoneBeforeItBeganMayBePurged() {
    var connector = blockedAfterKeyZero(true);
    purgeTombstones();
    kit.await(connector.stop().exceptionally(blocked -> null));
    sql("ALTER TABLE t ADD more int");
    runOnce(sink().upsertBy("n"));
    assertThat(sql("SELECT n FROM t ORDER BY n")).containsExactly("0", "1", "3");
  }

  private Connector blockedAfterKeyZero(boolean withACompactedTombstone) {
    sql("ALTER TABLE t ADD PRIMARY KEY (n)");
    kit.await(
        kit.engine().topic(EVENTS.compacted().setting("delete.retention.ms", "5000")).ready());
    send("0", "{}");
    send("1", "{'more':1}");
    if (withACompactedTombstone) {
      send("2", "{}");
      send("2", null);
      kit.await(kit.engine().admin().compact(EVENTS.name()));
    }
    var connector =
        kit.engine().run(sink().upsertBy("n").onError(OnError.stopPartition().retries(0)));
    kit.advance(Duration.ofSeconds(1));
    assertThat(sql("SELECT n FROM t")).containsExactly("0");
    return connector;
  }

  private void purgeTombstones() {
    for (int round = 0; round < 2; round++) {
      sendNumbers(3, 4);
      kit.await(kit.engine().admin().compact(EVENTS.name()));
      kit.advance(Duration.ofSeconds(6));
    }
    var log = kit.await(kit.engine().admin().describeTopic(EVENTS.name())).partitions().get(0);
    assertThat(log.log().orElseThrow().snapshotEndOffset()).isPositive();
  }

  @Test
  void aRunThatEndsAtABlockedPartitionFails() {
    send("k", "{'more':1}");
    assertThatThrownBy(() -> runOnce(sink().onError(OnError.stopPartition().retries(0))))
        .hasMessageContaining("no column for the field 'more'");
  }

  /** Members of one group share the partitions, so each table would get only some. */
  @Test
  void ofTwoSinksThatTakeOneNameAtOnceOneGetsEverything() {
    sql("CREATE TABLE other (n int)");
    try (var cluster = SimulatedCluster.start(2, 7)) {
      var spec = EVENTS.partitions(4);
      var topic = cluster.node(0).engine().topic(spec);
      cluster.await(topic.ready());
      cluster.awaitSettled();
      var sink = SqlSink.of(spec, database()).named("twice");
      var one = cluster.node(0).engine().run(sink.table("t"));
      var other = cluster.node(1).engine().run(sink.table("other"));
      for (int n = 0; n < 40; n++) {
        topic.send("k" + n, "{\"n\":" + n + "}");
      }
      cluster.advance(Duration.ofSeconds(15));

      var states =
          List.of(cluster.await(one.status()).state(), cluster.await(other.status()).state());
      assertThat(states).containsExactlyInAnyOrder(State.RUNNING, State.FAILED);
      assertThat(sql("SELECT count(*) FROM " + (states.get(0) == State.RUNNING ? "t" : "other")))
          .containsExactly("40");
    }
  }

  @Test
  void aSecondStartDoesNotHideTheInstanceThatRuns() {
    sendNumbers(0, 1);
    var all = Connectors.of(kit.engine());
    var settings =
        ConfigFactory.parseMap(
            Map.of(
                "kind",
                "sink",
                "name",
                "one",
                "topic",
                "events",
                "table",
                "t",
                "url",
                postgres.url()));
    var first = all.start(settings);
    kit.await(first.started());

    assertThatThrownBy(() -> all.start(settings)).hasMessageContaining("already runs");
    assertThatThrownBy(() -> kit.await(kit.engine().run(sink().named("one").table("u")).done()))
        .hasMessageContaining("already runs");
    assertThat(all.local("one")).containsSame(first);
  }

  /** Or a caller over HTTP could log in as the server, or have its password sent anywhere. */
  @Test
  void thePasswordFileOfTheProcessIsNotUsed(@TempDir Path folder) throws IOException {
    String[] parts = postgres.url().split("&password=", 2);
    var file = Files.writeString(folder.resolve("pgpass"), "*:*:*:*:" + parts[1]);
    System.setProperty("org.postgresql.pgpassfile", file.toString());
    try {
      assertThatThrownBy(() -> runOnce(SqlSink.of(EVENTS, Database.at(parts[0])).table("t")))
          .hasMessageContaining("refuses the login");
    } finally {
      System.clearProperty("org.postgresql.pgpassfile");
    }
  }

  @Test
  void anotherNodeTakesOverAndEveryNodeListsTheSink() {
    try (var cluster = SimulatedCluster.start(3, 7)) {
      var spec = EVENTS.partitions(4);
      var onlooker = cluster.node(2).engine();
      var topic = onlooker.topic(spec);
      cluster.await(topic.ready());
      cluster.awaitSettled();
      var sink = SqlSink.of(spec, database()).table("t").named("events");
      cluster.await(cluster.node(0).engine().run(sink).started());
      var survivor = cluster.node(1).engine().run(sink);
      cluster.await(survivor.started());
      assertThatThrownBy(() -> cluster.await(onlooker.run(sink.table("other")).done()))
          .hasMessageContaining("already runs");
      for (int n = 0; n < 400; n++) {
        topic.send("k" + n, "{\"n\":" + n + "}");
        if (n % 20 == 0) {
          cluster.advance(Duration.ofMillis(10));
        }
        if (n == 200) {
          assertThat(cluster.await(Connectors.of(onlooker).list()).get(0).members()).isEqualTo(2);
          cluster.node(0).crash();
        }
      }
      cluster.await(topic.flush());
      cluster.await(survivor.caughtUp());

      assertNumbersOnceEach(400);
      assertThat(cluster.await(survivor.status()).records()).isBetween(200L, 399L);
      var listed = cluster.await(Connectors.of(onlooker).list()).get(0);
      assertThat(
              List.of(
                  listed.name(), listed.table(), listed.state(), listed.members(), listed.lag()))
          .isEqualTo(List.of("events", "t", State.RUNNING, 1, OptionalLong.of(0)));
    }
  }
}
