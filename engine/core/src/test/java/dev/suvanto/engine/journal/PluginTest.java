package dev.suvanto.engine.journal;

import static dev.suvanto.engine.journal.Host.atomic;
import static dev.suvanto.engine.journal.Host.await;
import static dev.suvanto.engine.journal.Host.event;
import static dev.suvanto.engine.journal.Host.tagged;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.Entry;
import dev.suvanto.Journal;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.persistence.batch.Batch;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.persistence.DeleteSnapshotSuccess;
import org.apache.pekko.persistence.DeleteSnapshotsSuccess;
import org.apache.pekko.persistence.JournalProtocol.WriteMessageFailure;
import org.apache.pekko.persistence.JournalProtocol.WriteMessageRejected;
import org.apache.pekko.persistence.JournalProtocol.WriteMessageSuccess;
import org.apache.pekko.persistence.PersistentRepr;
import org.apache.pekko.persistence.SaveSnapshotFailure;
import org.apache.pekko.persistence.SaveSnapshotSuccess;
import org.apache.pekko.persistence.SelectedSnapshot;
import org.apache.pekko.persistence.SnapshotMetadata;
import org.apache.pekko.persistence.SnapshotProtocol;
import org.apache.pekko.persistence.SnapshotSelectionCriteria;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Option;
import scala.jdk.javaapi.OptionConverters;

/** The contracts of Pekko's journal and snapshot store. */
class PluginTest {
  private static final long ALL = Long.MAX_VALUE;

  private static Host host;

  @BeforeAll
  static void start(@TempDir Path directory) {
    host = new Host(directory, "suvanto.journal.partitions = 2");
  }

  @AfterAll
  static void stop() {
    host.close();
  }

  @Test
  void aReplayKeepsToItsBounds() {
    host.persist("T|bounds", 1, "a", "b", "c", "d", "e");

    assertThat(host.payloads("T|bounds")).containsExactly("a", "b", "c", "d", "e", 5L);
    assertThat(host.payloads("T|bounds", 3, ALL, ALL)).containsExactly("c", "d", "e", 5L);
    assertThat(host.payloads("T|bounds", 2, 4, ALL)).containsExactly("b", "c", "d", 5L);
    assertThat(host.payloads("T|bounds", 2, 4, 2)).containsExactly("b", "c", 5L);
    assertThat(host.payloads("T|bounds", 2, 2, ALL)).containsExactly("b", 5L);
    assertThat(host.payloads("T|bounds", 2, 4, 0)).containsExactly(5L);
    assertThat(host.payloads("T|bounds", 4, 2, ALL)).containsExactly(5L);
    assertThat(host.payloads("T|unknown")).containsExactly(0L);
    assertThat(host.payloads("Unknown|bounds")).containsExactly(0L);
  }

  @Test
  void deletionKeepsTheHighestSequenceNumber() {
    host.persist("T|deleted", 1, "a", "b", "c");

    host.deleteTo("T|deleted", 2);
    host.deleteTo("T|deleted", 1);
    assertThat(host.payloads("T|deleted")).containsExactly("c", 3L);

    host.deleteTo("T|deleted", ALL);
    host.deleteTo("Never|seen", ALL);
    assertThat(host.payloads("T|deleted")).containsExactly(3L);

    host.persist("T|deleted", 4, "d");
    assertThat(host.payloads("T|deleted")).containsExactly("d", 4L);
  }

  @Test
  void whatCannotBeSerializedIsRejectedWithItsAtomicWriteAndNoOther() {
    var id = "T|rejected";
    var answers =
        host.write(
            atomic(event(id, 1, "a")),
            atomic(event(id, 2, "b"), event(id, 3, new Object())),
            atomic(event(id, 4, "d"), event(id, 5, "e")));

    assertThat(answers)
        .hasExactlyElementsOfTypes(
            WriteMessageSuccess.class,
            WriteMessageRejected.class,
            WriteMessageRejected.class,
            WriteMessageSuccess.class,
            WriteMessageSuccess.class);
    assertThat(((WriteMessageRejected) answers.get(1)).cause())
        .hasMessageContaining("java.lang.Object cannot be serialized");
    assertThat(host.payloads(id)).containsExactly("a", "d", "e", 5L);
  }

  @Test
  void anAtomicWritePastTheLimitIsRejectedAndSeveralBelowItAreStored() {
    var id = "T|large";
    var large = new byte[4 << 20];

    var answers = host.write(atomic(event(id, 1, large), event(id, 2, large)));
    host.persist(id, 3, large, large, large);

    assertThat(((WriteMessageRejected) answers.get(0)).cause())
        .hasMessageContaining("None was stored");
    assertThat(host.payloads(id)).hasSize(4).endsWith(5L);
  }

  @Test
  void aSecondWriterIsRefusedAndStopsNobodyElse() {
    var id = "T|twice";
    host.persist(id, 1, "first");

    for (int i = 0; i < 20; i++) {
      var answer = (WriteMessageFailure) host.write(atomic(by("other", id, 1, "second"))).get(0);
      assertThat(answer.cause())
          .isInstanceOf(RefusedException.class)
          .hasMessageContainingAll("'T|twice'", "Another writer");
    }

    host.persist(id, 2, "goes on");
    assertThat(host.payloads(id)).containsExactly("first", "goes on", 2L);
  }

  @Test
  void aSecondWriterCannotSlipInBehindItsOwnRejectedEvent() {
    var id = "T|slipping";
    host.persist(id, 1, "first");

    host.write(atomic(by("other", id, 1, new Object())));

    assertThat(host.write(atomic(by("other", id, 2, "second"))))
        .hasOnlyElementsOfType(WriteMessageFailure.class);
    assertThat(host.payloads(id)).containsExactly("first", 1L);
  }

  @Test
  void anEventComesBackWithAllThatItHad() {
    var sent = event("T|whole", 1, tagged("a", "x", "y")).withManifest("v2").withMetadata("meta");
    host.write(atomic(sent, event("T|whole", 2, host.system.deadLetters())));

    var replayed = host.replay("T|whole", 1, ALL, ALL);

    var first = (PersistentRepr) replayed.get(0);
    assertThat(List.of(first.payload(), first.manifest(), first.writerUuid(), first.metadata()))
        .containsExactly("a", "v2", "writer", Option.apply("meta"));
    assertThat(first.timestamp()).isPositive();
    assertThat(((PersistentRepr) replayed.get(1)).metadata()).isEqualTo(Option.empty());
    assertThat(((PersistentRepr) replayed.get(1)).payload()).isEqualTo(host.system.deadLetters());
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "|plain", "Ä b_/+%|ü|x", "T|"})
  void anyTextCanBeAnId(String id) {
    host.persist(id, 1, id);

    assertThat(host.payloads(id)).containsExactly(id, 1L);
    var type = EntityId.of(id).type();
    assertThat(EntityId.typeOf(EntityId.topicOf(type))).isEqualTo(type);
  }

  @Test
  void anIdThatCannotBeStoredIsRefusedByName() {
    for (var id : List.of("T|\uD800", "T|" + "x".repeat(2_000), "x".repeat(300) + "|a")) {
      assertThat(((WriteMessageFailure) host.write(atomic(event(id, 1, "a"))).get(0)).cause())
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("The journal cannot use");
    }
  }

  @Test
  void snapshotsAreChosenAndDeletedByTheirCriteria() {
    var id = "T|snapshots";
    var saved = Stream.of(10, 20, 30, 40).map(n -> save(id, n, "old" + n)).toList();
    save(id, 40, "new");
    long firstMs = saved.get(0).timestamp();

    assertThat(load(id, SnapshotSelectionCriteria.latest(), ALL)).contains("new");
    assertThat(load(id, SnapshotSelectionCriteria.latest(), 39)).contains("old30");
    assertThat(load(id, SnapshotSelectionCriteria.create(29, ALL), ALL)).contains("old20");
    assertThat(load(id, SnapshotSelectionCriteria.create(29, ALL, 21, 0), ALL)).isEmpty();
    assertThat(load(id, SnapshotSelectionCriteria.create(ALL, firstMs - 1), ALL)).isEmpty();
    assertThat(load(id, SnapshotSelectionCriteria.create(ALL, ALL, 0, ALL), ALL)).isEmpty();
    assertThat(load("T|none", SnapshotSelectionCriteria.latest(), ALL)).isEmpty();

    var one = new SnapshotProtocol.DeleteSnapshot(new SnapshotMetadata(id, 40, 0L));
    assertThat(host.askSnapshotStore(one)).isInstanceOf(DeleteSnapshotSuccess.class);
    assertThat(load(id, SnapshotSelectionCriteria.latest(), ALL)).contains("old30");

    var some =
        new SnapshotProtocol.DeleteSnapshots(id, SnapshotSelectionCriteria.create(30, ALL, 20, 0));
    assertThat(host.askSnapshotStore(some)).isInstanceOf(DeleteSnapshotsSuccess.class);
    assertThat(load(id, SnapshotSelectionCriteria.latest(), ALL)).contains("old10");
  }

  @Test
  void aSnapshotMayBeLargerThanABatchAndKeepsItsMetadata() {
    var state = new byte[Batch.MAX_BYTES * 2];
    new Random(1).nextBytes(state);
    var metadata = new SnapshotMetadata("T|huge", 1, 0L).withMetadata("meta");
    host.askSnapshotStore(new SnapshotProtocol.SaveSnapshot(metadata, state));

    for (var refused : List.of(new byte[49 << 20], new Object())) {
      var save = new SnapshotProtocol.SaveSnapshot(new SnapshotMetadata("T|huge", 2, 0L), refused);
      assertThat(host.askSnapshotStore(save)).isInstanceOf(SaveSnapshotFailure.class);
    }

    var loaded = select("T|huge", SnapshotSelectionCriteria.latest(), ALL).orElseThrow();
    assertThat(Arrays.equals((byte[]) loaded.snapshot(), state)).isTrue();
    assertThat(loaded.metadata().metadata()).isEqualTo(Option.apply("meta"));
  }

  @Test
  void aRecoveryOrADeletionWaitsForTheWriteThatIsUnderWay() {
    // The first write of a type is slow, since it makes the topic.
    host.abandon(atomic(event("Restarted|a", 1, "one")));
    assertThat(host.payloads("Restarted|a")).containsExactly("one", 1L);

    host.abandon(atomic(event("Emptied|a", 1, "one")));
    host.deleteTo("Emptied|a", 1);
    assertThat(host.payloads("Emptied|a")).containsExactly(1L);
  }

  @Test
  void anEntityTypeIsATypedTopicForGroupsAndTables() {
    host.persist("Cart|ada", 1, tagged("apple", "fruit"), "bread");
    host.persist("Cart|bob", 1, "milk");
    var engine = Suvanto.get(host.system);
    var carts = Journal.topic(host.system, "Cart", String.class);
    var entries = new CopyOnWriteArrayList<Entry<String, String>>();

    await(engine.topic(carts).group("g").stopAtEnd().forEach(entries::add).done());

    assertThat(
            entries.stream()
                .map(e -> e.key() + Journal.sequenceNr(e) + e.value() + Journal.tags(e)))
        .containsExactlyInAnyOrder("ada1apple[fruit]", "ada2bread[]", "bob1milk[]");
    assertThat(await(engine.table(carts).ready()).get("ada")).contains("bread");
    var wrong = engine.topic(Journal.topic(host.system, "Cart", Long.class));
    assertThatThrownBy(() -> await(wrong.reader().stopAtEnd().forEach(entry -> {}).done()))
        .hasStackTraceContaining("which is no java.lang.Long");
  }

  private static PersistentRepr by(String writer, String id, long sequenceNr, Object payload) {
    return PersistentRepr.apply(payload, sequenceNr, id, "", false, ActorRef.noSender(), writer);
  }

  private static SnapshotMetadata save(String id, long sequenceNr, Object state) {
    var save = new SnapshotProtocol.SaveSnapshot(new SnapshotMetadata(id, sequenceNr, 0L), state);
    return ((SaveSnapshotSuccess) host.askSnapshotStore(save)).metadata();
  }

  private static Optional<Object> load(String id, SnapshotSelectionCriteria criteria, long to) {
    return select(id, criteria, to).map(SelectedSnapshot::snapshot);
  }

  private static Optional<SelectedSnapshot> select(
      String id, SnapshotSelectionCriteria criteria, long to) {
    var answer = host.askSnapshotStore(new SnapshotProtocol.LoadSnapshot(id, criteria, to));
    return OptionConverters.toJava(((SnapshotProtocol.LoadSnapshotResult) answer).snapshot());
  }
}
