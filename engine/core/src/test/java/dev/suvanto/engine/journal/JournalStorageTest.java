package dev.suvanto.engine.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.Entry;
import dev.suvanto.Journal;
import dev.suvanto.RefusedException;
import dev.suvanto.SimulatedEngine;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.entity.Answer;
import dev.suvanto.actors.entity.Entities;
import dev.suvanto.actors.entity.Question;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.AppendListener;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.stage.Address;
import dev.suvanto.codec.Codec;
import dev.suvanto.persistence.batch.BatchBuilder;
import dev.suvanto.persistence.batch.Compression;
import dev.suvanto.persistence.batch.Marker;
import dev.suvanto.persistence.batch.Origin;
import dev.suvanto.persistence.journal.Event;
import dev.suvanto.persistence.journal.StoredEvent;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What the journal costs, and what keeps it whole. */
class JournalStorageTest {
  private static final TopicSpec<String, String> RAW =
      TopicSpec.of(Books.TOPIC, Codec.utf8(), Codec.utf8());

  private final Books books =
      new Books(1, "suvanto.journal { partitions = 1, checkpoint-after = 64k }");
  private final SimulatedEngine simulated = books.simulated;

  private void append(String key, long sequenceNr, String text) {
    simulated.await(books.append(key, List.of(Books.event(sequenceNr, text))));
  }

  private List<Entry<String, String>> readTopic() {
    var entries = new ArrayList<Entry<String, String>>();
    simulated.await(simulated.topic(RAW).reader().stopAtEnd().forEach(entries::add).done());
    return entries;
  }

  @Test
  void entitiesShareBatchesAndForces() {
    append("first", 1, "");
    long forces = simulated.storage().forces();

    IntStream.range(0, 200)
        .mapToObj(i -> books.append("e" + i, List.of(Books.event(1, "x"))))
        .toList()
        .forEach(simulated::await);

    assertThat(simulated.storage().forces() - forces).isBetween(1L, 10L);
  }

  @Test
  void writesThatLeaveTogetherTakeOneForceHoweverSlowlyTheyAreAsked() {
    append("first", 1, "");
    simulated.settle();
    long forces = simulated.storage().forces();
    var writes = new ArrayList<CompletionStage<Answer>>();

    simulated
        .context()
        .node()
        .entities()
        .together(
            () -> {
              for (var key : List.of("a", "b", "c")) {
                writes.add(books.append(key, List.of(Books.event(1, "x"))));
                simulated.settle();
              }
            });
    writes.forEach(simulated::await);

    assertThat(simulated.storage().forces() - forces).isEqualTo(1);
  }

  @Test
  void recoveryAfterAKillReadsTheIndexAndItsOwnEventsOnly() {
    for (int round = 1; round <= 40; round++) {
      long number = round;
      IntStream.range(0, 500)
          .mapToObj(i -> books.append("e" + i, List.of(Books.event(number, "x".repeat(500)))))
          .toList()
          .forEach(simulated::await);
      if (round % 20 == 1) {
        append("rare", round / 20 + 1, "own");
      }
    }
    simulated.crash();
    var node = simulated.context().node();
    var readBytes = new AtomicLong();
    var entities =
        new Entities(
            node.stage(),
            node.catalog(),
            counting(node.partitions(), readBytes),
            Optional.empty(),
            simulated.context().config());
    var partition = simulated.await(entities.topic(Books.TOPIC)).partition(0);

    var recall = new Question.Recall("rare", 1, Long.MAX_VALUE, Question.Recall.HEAD, false);
    var page = (Answer.Page) simulated.await(entities.ask(partition, recall));

    assertThat(page.events().stream().map(Books::text)).containsExactly("own", "own");
    assertThat(simulated.await(node.partitions().describe(partition)).sizeBytes())
        .isGreaterThan(10_000_000);
    assertThat(readBytes.get()).isBetween(1L, 250_000L);
  }

  @Test
  void aLongHistoryComesInOrderWithinItsBounds() {
    for (int first = 1; first <= 6_000; first += 100) {
      var events =
          LongStream.range(first, first + 100L).mapToObj(n -> Books.event(n, "x".repeat(600)));
      simulated.await(books.append("long", events.toList()));
      append("other", first, "y");
    }

    assertThat(books.replay("long", 7, 5_900).stream().map(StoredEvent::sequenceNr))
        .containsExactlyElementsOf(LongStream.rangeClosed(7, 5_900).boxed().toList());
  }

  @Test
  void deletionFreesSpaceKeepsTheHighestAndShowsReadersNothing() throws IOException {
    append("kept", 1, "stays");
    append("gone", 1, "secret".repeat(100_000));
    var snapshot = new Question.Save("gone", 1, 0, "private".repeat(100_000).getBytes(UTF_8));
    simulated.await(books.ofSnapshots("gone", snapshot));
    simulated.await(books.deleteTo("gone", Long.MAX_VALUE));
    simulated.await(books.ofSnapshots("gone", new Question.Forget("gone", Books.ANY)));
    assertThat(readTopic().stream().map(Entry::key)).containsExactly("kept", "gone");
    long usedBytes = simulated.storage().usedBytes();

    simulated.advance(Duration.ofDays(8));
    simulated.restart();

    assertThat(simulated.storage().contains("secret".getBytes(UTF_8))).isFalse();
    assertThat(simulated.storage().contains("private".getBytes(UTF_8))).isFalse();
    assertThat(simulated.storage().usedBytes()).isLessThan(usedBytes - 1_200_000);
    assertThat(readTopic().stream().map(Entry::value)).containsExactly("stays");
    assertThat(books.highest("gone")).isEqualTo(1);
    assertThatThrownBy(() -> append("gone", 1, "again")).hasMessageContaining("Another writer");
  }

  @Test
  void aPurgeKeepsEveryEventOfAKey() {
    LongStream.rangeClosed(1, 3).forEach(number -> append("a", number, "v" + number));

    books.purge();

    assertThat(readTopic().stream().map(Journal::sequenceNr)).containsExactly(1L, 2L, 3L);
    assertThat(simulated.await(simulated.engine().table(RAW).ready()).get("a")).contains("v3");
  }

  @Test
  void noClientCanChangeAJournal() {
    append("a", 1, "one");
    var node = simulated.context().node();
    var partition = node.catalog().state().existingTopic(Books.TOPIC).partition(0);
    var admin = simulated.engine().admin();
    var forged = new BatchBuilder(64);
    forged.append(0, new byte[] {'a'}, new byte[1], List.of());
    var refusal = new CompletableFuture<Fault>();

    node.partitions()
        .append(
            partition,
            forged.build(Origin.NONE, Compression.NONE),
            OptionalInt.empty(),
            new AppendListener() {
              @Override
              public void stored(long baseOffset, int leaderEpoch) {
                refusal.cancel(false);
              }

              @Override
              public void failed(Fault fault) {
                refusal.complete(fault);
              }
            });
    simulated.await(node.partitions().mark(partition, new Marker(5, (short) 0, false, 0), true));

    assertThat(simulated.await(refusal)).hasMessageContaining("is a journal");
    assertThatThrownBy(() -> simulated.await(simulated.topic(RAW).send("a", "forged")))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("only its entities write");
    assertThatThrownBy(() -> simulated.await(node.partitions().deleteBefore(partition, 1)))
        .hasMessageContaining("is a journal");
    assertThatThrownBy(() -> simulated.await(admin.deleteTopic(Books.TOPIC)))
        .hasMessageContaining("is part of the journal");
    append("a", 2, "two");
    simulated.restart();
    assertThat(books.replay("a", 1, 9).stream().map(Books::text)).containsExactly("one", "two");
  }

  @Test
  void aFullDiskFailsAWriteWholeAndLeavesTheJournalReadable() {
    append("a", 1, "one");
    simulated.storage().capacity(simulated.storage().usedBytes());

    assertThatThrownBy(() -> append("a", 2, "x".repeat(3_000_000)))
        .isInstanceOfSatisfying(
            Fault.class, f -> assertThat(f.kind()).isEqualTo(Fault.Kind.DISK_FULL));
    assertThat(books.highest("a")).isEqualTo(1);

    simulated.storage().capacity(Long.MAX_VALUE);
    append("a", 2, "two");
    assertThat(books.replay("a", 1, 9).stream().map(Books::text)).containsExactly("one", "two");
  }

  @Test
  void aWriteThatMeetsAFailedForceIsStoredOnce() {
    append("a", 1, "one");
    simulated.storage().failForces(1);

    append("a", 2, "two");

    assertThat(readTopic().stream().map(Entry::value)).containsExactly("one", "two");
  }

  @Test
  void aWaitingQuestionIsWokenByTheWriteWithNoTimer() {
    append("a", 1, "one");
    var at = simulated.await(books.client().locate(Books.TOPIC, "a")).orElseThrow();
    var byTag = books.client().ask(at, new Question.Scan(0, new Question.Tag("t"), true));
    var byId = books.client().ask(at, new Question.Recall("a", 2, 9, Question.Recall.HEAD, true));
    append("b", 1, "neither");
    simulated.settle();
    assertThat(List.of(byTag, byId)).noneMatch(CompletableFuture::isDone);

    books.append("a", List.of(Books.event(2, "two", "t")));
    simulated.settle();

    assertThat(((Answer.Stretch) byTag.getNow(null)).events()).hasSize(1);
    assertThat(((Answer.Page) byId.getNow(null)).events()).hasSize(1);
  }

  @Test
  void aWaitingTagQueryDoesNotReadWhatWasWrittenMeanwhile() {
    append("a", 1, "one");
    var at = simulated.await(books.client().locate(Books.TOPIC, "a")).orElseThrow();
    simulated.await(books.append("a", List.of(Books.event(2, "first", "t"))));
    var waiting = books.client().ask(at, new Question.Scan(2, new Question.Tag("t"), true));
    IntStream.rangeClosed(1, 10).forEach(number -> append("b", number, "x".repeat(100_000)));

    books.append("a", List.of(Books.event(3, "second", "t")));

    var stretch = (Answer.Stretch) simulated.await(waiting);
    assertThat(stretch.events().stream().map(Books::text)).containsExactly("second");
  }

  @Test
  void aRepeatedWriteThatWasStoredSucceedsThoughAnotherWriterHasGoneOn() {
    var own = List.of(Books.event(1, "one"));
    var lost = List.of(new Event(1, "other", List.of(), new byte[0], new byte[0]));
    simulated.await(books.append("a", own));
    simulated.await(
        books.append("a", List.of(new Event(2, "next", List.of(), new byte[0], new byte[0]))));

    var again = books.client().write(Books.TOPIC, "a", new Question.Append("a", 0, own, true));
    var late = books.client().write(Books.TOPIC, "a", new Question.Append("a", 0, lost, true));

    assertThat(simulated.await(again)).isEqualTo(Answer.DONE);
    assertThatThrownBy(() -> simulated.await(late)).hasMessageContaining("Another writer");
    assertThat(books.replay("a", 1, 9)).hasSize(2);
  }

  @Test
  void limitsRefuseAndNameTheirSettings() {
    var small = new Books(1, "suvanto.journal { max-entity-types = 1, max-waiting = 1k }");
    var large = List.of(Books.event(1, "x".repeat(2_000)));
    small.simulated.await(small.append("a", large));
    var writes = IntStream.range(0, 50).mapToObj(i -> small.append("e" + i, large)).toList();

    assertThatThrownBy(() -> writes.forEach(small.simulated::await))
        .hasMessageContaining("suvanto.journal.max-waiting");
    assertThatThrownBy(
            () ->
                small.simulated.await(
                    small.client().node().entities().topic(EntityId.topicOf("B"))))
        .hasMessageContaining("suvanto.journal.max-entity-types");
  }

  @SuppressWarnings("unchecked") // The third argument of a fetch is its address.
  private static Partitions counting(Partitions real, AtomicLong readBytes) {
    return (Partitions)
        Proxy.newProxyInstance(
            Partitions.class.getClassLoader(),
            new Class<?>[] {Partitions.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("fetch")) {
                var replyTo = (Address<FetchResult>) arguments[2];
                arguments[2] =
                    (Address<FetchResult>)
                        result -> {
                          ((FetchResult.Fetched) result)
                              .batches()
                              .forEach(batch -> readBytes.addAndGet(batch.sizeBytes()));
                          replyTo.tell(result);
                        };
              }
              return method.invoke(real, arguments);
            });
  }
}
