package dev.suvanto.tests.released;

import static dev.suvanto.tests.released.Contents.AUDIT;
import static dev.suvanto.tests.released.Contents.LARGE;
import static dev.suvanto.tests.released.Contents.LATEST;
import static dev.suvanto.tests.released.Contents.LEDGER;
import static dev.suvanto.tests.released.Contents.NOON;
import static dev.suvanto.tests.released.Contents.ORDERS;
import static dev.suvanto.tests.released.Contents.PLAIN;
import static dev.suvanto.tests.released.Contents.REPETITIVE;
import static dev.suvanto.tests.released.Contents.VIEWS;

import dev.suvanto.Compression;
import dev.suvanto.Header;
import dev.suvanto.Outgoing;
import dev.suvanto.Position;
import dev.suvanto.TopicSpec;
import dev.suvanto.testkit.RealEngine;
import dev.suvanto.tests.released.Contents.Order;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * With {@code -Dreleased=VERSION}, writes that version's directory for {@link
 * ReleasedDirectoryTest}. Part of it has seen a clean stop, and it ends in a crash.
 */
@EnabledIfSystemProperty(named = "released", matches = ".+")
class DirectoryWriter {
  @AutoClose private final RealEngine kit = Contents.startEngine();

  @Test
  void write() throws IOException {
    writeTopics();
    writeTransactions();
    kit.await(kit.engine().topic(PLAIN).group("mail").stopAtEnd().forEach(entry -> {}).done());
    kit.await(kit.engine().admin().access().putUser("ada", "a golden password"));
    kit.await(kit.engine().admin().access().addRules(List.of(Contents.RULE)));
    List.of("one", "two", "three", "four").forEach(word -> Diary.add(kit, word));
    runPipeline();
    kit.faults().restart();

    send(PLAIN, Outgoing.of("c", "after a restart").toPartition(0));
    put("dirty", "1");
    put("removed later", null);
    var open = kit.engine().transactor("unfinished").begin();
    open.consumed("billing", new Position(PLAIN.name(), 0, 2));
    kit.await(open.send(kit.engine().topic(LEDGER), "k", "open"));
    send(LEDGER, Outgoing.of("k", "behind the open one"));
    kit.awaitIdle();
    kit.faults().crash();

    Files.delete(kit.directory().resolve("lock"));
    Files.createDirectories(ReleasedDirectoryTest.ZIPS);
    SparseZip.pack(
        kit.directory(),
        ReleasedDirectoryTest.ZIPS.resolve(System.getProperty("released") + ".zip"));
  }

  private void writeTopics() {
    send(
        PLAIN,
        Outgoing.of("a", "first")
            .toPartition(0)
            .at(NOON)
            .header("trace", "7")
            .header(new Header("empty", null)));
    send(PLAIN, Outgoing.<String, String>of(null, "keyless").toPartition(0));
    send(PLAIN, Outgoing.of("b", LARGE).toPartition(1));
    for (var how : Compression.values()) {
      send(Contents.compressed(how), Outgoing.of("k", REPETITIVE).header("how", how.name()));
    }
    send(ORDERS, Outgoing.of(1L, new Order("ada", 250, List.of("tea", "pot"))).header("v", "1"));

    put("kept", "1");
    put("removed", "1");
    put("kept", "2");
    put("removed", null);
    put("removed later", "1");
    kit.await(kit.engine().admin().compact(LATEST.name()));
  }

  private void writeTransactions() {
    var ledger = kit.engine().topic(LEDGER);
    var transactor = kit.engine().transactor("importer");
    var committed = transactor.begin();
    committed.send(ledger, "k", "committed");
    committed.send(kit.engine().topic(AUDIT), "k", "committed");
    committed.consumed("billing", new Position(PLAIN.name(), 0, 0));
    kit.await(committed.commit());

    var aborted = transactor.begin();
    kit.await(aborted.send(ledger, "k", "aborted"));
    kit.await(aborted.abort());
  }

  /** Leaves the first minute closed and the second open. */
  private void runPipeline() {
    for (int second : new int[] {1, 2, 61, 62, 63}) {
      send(VIEWS, Outgoing.of("visitor " + second, "/home").at(NOON.plusSeconds(second)));
    }
    var job = kit.engine().run(Contents.pipeline());
    kit.await(job.caughtUp());
    kit.await(job.stop());
  }

  private void put(String key, @Nullable String value) {
    send(LATEST, Outgoing.of(key, value));
  }

  private <K, V> void send(TopicSpec<K, V> topic, Outgoing<K, V> record) {
    kit.await(kit.engine().topic(topic).send(record));
  }
}
