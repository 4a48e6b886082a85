package dev.suvanto.engine.table;

import static dev.suvanto.engine.table.TableTest.PRICES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.FellBehindException;
import dev.suvanto.Outgoing;
import dev.suvanto.Suvanto;
import dev.suvanto.Table;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.testkit.javadsl.TestSink;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What needs real threads: streams, blocked listeners and readers beside the writer. */
class TableOnPekkoTest {
  private static ActorSystem<Void> system;
  private static Suvanto engine;

  @BeforeAll
  static void start(@TempDir Path directory) {
    var settings =
        Map.of(
            "suvanto.directory", directory.toString(), "suvanto.table.subscriber-buffer", "64KiB");
    system = ActorSystem.create(Behaviors.empty(), "tables", ConfigFactory.parseMap(settings));
    engine = Suvanto.get(system);
  }

  @AfterAll
  static void stop() {
    system.terminate();
    join(system.getWhenTerminated());
  }

  private static <T> T join(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }

  private static TopicSpec<String, String> spec(String name) {
    return TopicSpec.of(name, Codec.utf8(), Codec.utf8());
  }

  private static void write(
      Topic<String, String> topic, Table<String, String> table, String key, String value) {
    join(table.getAtLeast(key, join(topic.send(key, value))));
  }

  @Test
  void streamsGiveContentAndChangesAndCompleteWhenTheTableIsClosed() {
    var topic = engine.topic(PRICES);
    join(topic.send("a", "1"));
    var table = join(engine.table(PRICES).ready());
    var mirror = new Mirror();
    var all = table.changesWithContent().runForeach(mirror::accept, system);
    var changes = table.changes().runWith(Sink.seq(), system);
    var position = join(topic.send("a", "2"));
    write(topic, table, "a", null);
    table.close();

    join(all);
    assertThat(mirror.heard).containsExactly("a=1", "a=2", "a=∅");
    assertThat(join(changes)).hasSize(2);
    assertThat(join(changes).get(0).position()).contains(position);
  }

  @Test
  void slowAndThrowingSubscribersFailAloneAndSaySo() {
    var topic = engine.topic(spec("busy"));
    var table = join(engine.table(spec("busy")).ready());
    var gate = new CompletableFuture<Void>();
    var blocked = table.subscribe(change -> gate.join());
    var throwing =
        table.subscribe(
            change -> {
              throw new IllegalStateException("no thanks");
            });
    var undemanding = table.changes().runWith(TestSink.create(system), system);
    List<String> heard = new CopyOnWriteArrayList<>();
    var healthy = table.subscribe(change -> heard.add(change.key()));

    for (int i = 0; i < 12; i++) {
      write(topic, table, "k" + i, "x".repeat(10_000));
      int written = i + 1;
      await().pollDelay(Duration.ZERO).until(() -> heard.size() == written);
    }
    gate.complete(null);

    assertThatThrownBy(() -> join(blocked.done())).hasCauseInstanceOf(FellBehindException.class);
    assertThatThrownBy(() -> join(throwing.done())).hasRootCauseMessage("no thanks");
    assertThat(undemanding.request(1).expectError()).isInstanceOf(FellBehindException.class);
    healthy.close();
    assertThat(join(healthy.done())).isNull();
  }

  @Test
  void scansBesideTheWriterGiveEveryStandingKeyOnceAndInOrder() {
    var spec = spec("churn").partitions(2);
    var topic = engine.topic(spec);
    var standing = IntStream.range(100, 400).mapToObj(i -> "k" + i).toList();
    join(topic.sendAll(standing.stream().map(key -> Outgoing.of(key, key)).toList()));
    var table = join(engine.table(spec).ready());
    var writing = new AtomicBoolean(true);
    var reader =
        CompletableFuture.runAsync(
            () -> {
              do {
                var found = table.scan().filter(entry -> entry.key().length() == 4).toList();
                assertThat(found).allMatch(entry -> entry.value().startsWith(entry.key()));
                assertThat(found.stream().map(entry -> entry.key()).toList()).isEqualTo(standing);
              } while (writing.get());
            });

    for (int round = 0; round < 60; round++) {
      var passing = round % 2 == 0 ? "v" : null;
      var suffix = "-".repeat(round);
      topic.sendAll(standing.stream().map(key -> Outgoing.of(key, key + suffix)).toList());
      join(topic.sendAll(standing.stream().map(key -> Outgoing.of(key + "+", passing)).toList()));
    }
    writing.set(false);
    reader.join();
  }
}
