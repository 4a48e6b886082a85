package dev.suvanto.tests.released;

import static dev.suvanto.tests.released.Contents.AUDIT;
import static dev.suvanto.tests.released.Contents.COUNTS;
import static dev.suvanto.tests.released.Contents.LARGE;
import static dev.suvanto.tests.released.Contents.LATEST;
import static dev.suvanto.tests.released.Contents.LEDGER;
import static dev.suvanto.tests.released.Contents.NOON;
import static dev.suvanto.tests.released.Contents.ORDERS;
import static dev.suvanto.tests.released.Contents.PLAIN;
import static dev.suvanto.tests.released.Contents.REPETITIVE;
import static dev.suvanto.tests.released.Contents.VIEWS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.suvanto.Compression;
import dev.suvanto.Entry;
import dev.suvanto.Header;
import dev.suvanto.Isolation;
import dev.suvanto.JournalQueries;
import dev.suvanto.Outgoing;
import dev.suvanto.Reading;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.Admin;
import dev.suvanto.admin.TopicDescription;
import dev.suvanto.admin.Verifier;
import dev.suvanto.codec.Codec;
import dev.suvanto.streams.query.Paging;
import dev.suvanto.streams.query.WindowValue;
import dev.suvanto.testkit.RealEngine;
import dev.suvanto.tests.released.Contents.Order;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.pekko.persistence.query.Offset;
import org.apache.pekko.stream.javadsl.Sink;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What a release has stored opens, whole, in every later one. A failure here is mended in the
 * engine, and never by writing a zip again. {@link DirectoryWriter} shows what each holds.
 */
class ReleasedDirectoryTest {
  static final Path ZIPS = Path.of("src/test/resources/released");

  /** An hour after the writing, by the virtual clock, so that no tombstone is due to be purged. */
  private static final Instant OPENED = Instant.parse("2030-01-01T01:00:00Z");

  @AutoClose private final RealEngine kit = Contents.startEngine();

  static List<Path> zips() throws IOException {
    try (var zips = Files.list(ZIPS)) {
      return zips.sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("zips")
  void everythingIsThereAndGoesOn(Path zip) throws IOException {
    unpack(zip);
    assertThat(Verifier.verify(kit.directory()).problems()).isEmpty();
    kit.faults().restart();

    checkTopics();
    checkCompaction();
    checkTransactions();
    checkAccess();
    assertThat(values(topic(PLAIN).group("mail"))).containsExactly("after a restart");
    assertThat(values(topic(PLAIN).group("billing").and(AUDIT)))
        .containsExactlyInAnyOrder("keyless", "after a restart", LARGE, "committed");
    assertThat(tagged("t")).containsExactly("two", "three");
    assertThat(Diary.add(kit, "ten")).isEqualTo(new Diary.Added("one two three four ten", 1));
    resumePipeline();

    writeMore();
    kit.faults().restart();
    checkWhatWasAdded();
    kit.faults().crash();
    assertThat(Verifier.verify(kit.directory()).problems()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("zips")
  void aStoreIsRebuiltFromItsChangelog(Path zip) throws IOException {
    unpack(zip);
    empty(kit.directory().resolve("state"));
    kit.faults().restart();

    resumePipeline();
  }

  @ParameterizedTest
  @MethodSource("zips")
  void underANewerFormatItIsRefusedUntouched(Path zip, @TempDir Path directory) throws IOException {
    SparseZip.unpack(zip, directory);
    Files.writeString(directory.resolve("format"), "suvanto 999\n");
    var before = listing(directory);

    assertThatThrownBy(() -> Suvanto.open(directory))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll(directory.toString(), "format 999", "format 1");

    assertThat(listing(directory)).isEqualTo(before);
  }

  private void checkTopics() {
    var plain = kit.await(admin().describeTopic(PLAIN.name())).topic();
    assertThat(plain.partitionCount()).isEqualTo(2);
    assertThat(plain.overrides()).containsEntry("retention.ms", "604800000");
    var first = entries(topic(PLAIN).reader().partitions(0));
    assertThat(first)
        .extracting(Entry::offset, Entry::key, Entry::value)
        .containsExactly(
            tuple(0L, "a", "first"), tuple(1L, null, "keyless"), tuple(2L, "c", "after a restart"));
    assertThat(first.get(0).timestamp()).isEqualTo(NOON);
    assertThat(first.get(0).headers())
        .containsExactly(Header.of("trace", "7"), new Header("empty", null));
    assertThat(values(topic(PLAIN).reader().partitions(1))).containsExactly(LARGE);

    for (var how : Compression.values()) {
      assertThat(entries(topic(Contents.compressed(how)).reader()))
          .extracting(Entry::value, Entry::headers)
          .containsExactly(tuple(REPETITIVE, List.of(Header.of("how", how.name()))));
    }
    assertThat(entries(topic(ORDERS).reader()))
        .extracting(Entry::key, Entry::value, Entry::headers)
        .containsExactly(
            tuple(1L, new Order("ada", 250, List.of("tea", "pot")), List.of(Header.of("v", "1"))));
  }

  private void checkCompaction() {
    assertThat(log(LATEST).snapshotEndOffset()).isGreaterThanOrEqualTo(5);
    assertThat(entries(topic(LATEST).reader()))
        .extracting(Entry::offset, Entry::key, Entry::value)
        .startsWith(tuple(2L, "kept", "2"), tuple(3L, "removed", null))
        .endsWith(tuple(5L, "dirty", "1"), tuple(6L, "removed later", null));
    assertThat(latest()).containsExactly("dirty=1", "kept=2");
  }

  /** The restart aborts the open one, which frees the record behind it. */
  private void checkTransactions() {
    kit.advance(Duration.ofSeconds(10));
    assertThat(kit.await(admin().listTransactions())).isEmpty();
    assertThat(values(topic(LEDGER).reader())).containsExactly("committed", "behind the open one");
    assertThat(values(topic(LEDGER).reader().isolation(Isolation.UNCOMMITTED)))
        .containsExactly("committed", "aborted", "open", "behind the open one");
  }

  private void checkAccess() {
    var access = admin().access();
    assertThat(kit.await(access.listRules())).containsExactly(Contents.RULE);
    assertThat(access.signIn("ada", "a golden password", InetAddress.getLoopbackAddress()))
        .succeedsWithin(Duration.ofSeconds(30));
  }

  /** The open window has three views. Lost state or lost progress would give another count. */
  private void resumePipeline() {
    var job = kit.engine().run(Contents.pipeline());
    kit.await(job.caughtUp());
    var store = job.queries().windows("per-minute", Codec.utf8(), Codec.int64());
    var second = NOON.plusSeconds(60);
    assertThat(kit.await(store.fetch("/home", second, OPENED, Paging.first(9))).items())
        .containsExactly(new WindowValue<>("/home", second, second.plusSeconds(60), 3L));

    kit.await(topic(VIEWS).send(Outgoing.of("bob", "/home").at(NOON.plusSeconds(64))));
    kit.await(topic(VIEWS).send(Outgoing.of("bob", "/home").at(NOON.plusSeconds(121))));
    kit.await(job.caughtUp());
    assertThat(entries(topic(COUNTS).reader()))
        .extracting(entry -> entry.key().start(), Entry::value)
        .containsExactly(tuple(NOON, 2L), tuple(second, 4L));
  }

  private void writeMore() {
    kit.await(topic(PLAIN).send(Outgoing.of("d", "new").toPartition(0)));
    kit.await(topic(ORDERS).send(2L, new Order("bob", 1, List.of())));
    kit.await(topic(LATEST).send("kept", "3"));
    kit.await(admin().compact(LATEST.name()));
    kit.await(
        kit.engine().transactor("unfinished").transact(tx -> tx.send(topic(LEDGER), "k", "new")));
    kit.await(topic(VIEWS).send(Outgoing.of("bob", "/home").at(NOON.plusSeconds(181))));
  }

  private void checkWhatWasAdded() {
    assertThat(values(topic(PLAIN).group("mail"))).containsExactly("new");
    assertThat(values(topic(ORDERS).reader()))
        .extracting(Order::customer)
        .containsExactly("ada", "bob");
    assertThat(latest()).containsExactly("dirty=1", "kept=3");
    assertThat(values(topic(LEDGER).reader()))
        .containsExactly("committed", "behind the open one", "new");
    assertThat(tagged("t")).containsExactly("two", "three", "ten");
    assertThat(Diary.add(kit, "end")).isEqualTo(new Diary.Added("one two three four ten end", 2));
    kit.await(kit.engine().run(Contents.pipeline()).caughtUp());
    assertThat(values(topic(COUNTS).reader())).containsExactly(2L, 4L, 1L);
  }

  /** Puts it in place of the kit's own directory, and leaves the engine down. */
  private void unpack(Path zip) throws IOException {
    kit.advance(Duration.between(kit.now(), OPENED));
    kit.faults().crash();
    empty(kit.directory());
    SparseZip.unpack(zip, kit.directory());
  }

  private List<Object> tagged(String tag) {
    var system = kit.actors().system();
    return kit.await(
        JournalQueries.get(system)
            .currentEventsByTag(tag, Offset.noOffset())
            .map(envelope -> envelope.event())
            .runWith(Sink.seq(), system));
  }

  private List<String> latest() {
    try (var table = kit.await(kit.engine().table(LATEST).ready())) {
      return table.scan().map(row -> row.key() + "=" + row.value()).toList();
    }
  }

  private TopicDescription.Log log(TopicSpec<?, ?> spec) {
    return kit.await(admin().describeTopic(spec.name())).partitions().get(0).log().orElseThrow();
  }

  private <K, V> List<V> values(Reading<K, V, ?> reading) {
    return entries(reading).stream().map(Entry::value).toList();
  }

  private <K, V> List<Entry<K, V>> entries(Reading<K, V, ?> reading) {
    var entries = new ArrayList<Entry<K, V>>();
    kit.await(reading.stopAtEnd().forEach(entries::add).done());
    return entries;
  }

  private <K, V> Topic<K, V> topic(TopicSpec<K, V> spec) {
    return kit.engine().topic(spec);
  }

  private Admin admin() {
    return kit.engine().admin();
  }

  private static void empty(Path directory) throws IOException {
    try (var tree = Files.walk(directory)) {
      for (var path : tree.skip(1).sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  private static List<String> listing(Path directory) throws IOException {
    var listing = new ArrayList<String>();
    try (var tree = Files.walk(directory)) {
      for (var path : tree.sorted().toList()) {
        listing.add(path + " " + Files.size(path) + " " + Files.getLastModifiedTime(path));
      }
    }
    return listing;
  }
}
