package dev.suvanto.engine.journal;

import static dev.suvanto.engine.journal.Host.await;
import static dev.suvanto.engine.journal.Host.tagged;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.JournalQueries;
import dev.suvanto.Suvanto;
import dev.suvanto.SuvantoException;
import dev.suvanto.actors.catalog.PartitionId;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.apache.pekko.persistence.query.EventEnvelope;
import org.apache.pekko.persistence.query.Offset;
import org.apache.pekko.persistence.query.PersistenceQuery;
import org.apache.pekko.persistence.query.scaladsl.CurrentEventsByTagQuery;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.javadsl.Source;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import scala.Option;

class QueryTest {
  private static final long ALL = Long.MAX_VALUE;

  private static Host host;
  private static JournalQueries queries;

  @BeforeAll
  static void start(@TempDir Path directory) {
    host = new Host(directory, "suvanto.journal.partitions = 3");
    queries = JournalQueries.get(host.system);
  }

  @AfterAll
  static void stop() {
    host.close();
  }

  private static <T> CompletionStage<List<T>> run(Source<T, ?> source) {
    return source.runWith(Sink.seq(), host.system);
  }

  private static List<Object> events(Source<EventEnvelope, ?> source) {
    return await(run(source.map(EventEnvelope::event)));
  }

  @Test
  void byIdKeepsToItsBoundsAndLeavesOutWhatIsDeleted() {
    host.persist("A|1", 1, "a", "b", "c", "d");
    host.deleteTo("A|1", 1);

    assertThat(events(queries.currentEventsByPersistenceId("A|1", 0, ALL)))
        .containsExactly("b", "c", "d");
    assertThat(events(queries.currentEventsByPersistenceId("A|1", 3, 3))).containsExactly("c");
    assertThat(events(queries.eventsByPersistenceId("A|1", 0, 3))).containsExactly("b", "c");
    assertThat(events(queries.eventsByPersistenceId("None|1", 2, 1))).isEmpty();
    assertThat(events(queries.currentEventsByPersistenceId("None|1", 0, ALL))).isEmpty();
    assertThat(await(queries.currentLastSequenceNumberByPersistenceId("A|1"))).contains(4L);
    assertThat(await(queries.currentLastSequenceNumberByPersistenceId("A|2"))).isEmpty();
  }

  @Test
  void liveQueriesGetEventsOfTypesThatDidNotExistYet() {
    var byId = run(queries.eventsByPersistenceId("Late|1", 0, 3).map(EventEnvelope::event));
    var byTag =
        run(queries.eventsByTag("late", Offset.noOffset()).map(EventEnvelope::event).take(3));
    var bySlice = run(queries.eventsBySlices("Late", 0, 1023, Offset.noOffset()).take(3));
    var ids = run(queries.persistenceIds().filter(id -> id.startsWith("Late")).take(3));

    host.persist("Late|1", 1, tagged("a", "late"));
    host.persist("Late|1", 2, "b");
    host.persist("Late|1", 3, tagged("c", "late", "other"));
    host.persist("Later|1", 1, tagged("d", "late"));
    host.persist("Later|2", 1, "e");

    assertThat(await(byId)).containsExactly("a", "b", "c");
    assertThat(await(byTag)).containsExactlyInAnyOrder("a", "c", "d").containsSubsequence("a", "c");
    assertThat(await(bySlice).stream().map(each -> each.getEvent())).containsExactly("a", "b", "c");
    assertThat(await(ids)).containsExactlyInAnyOrder("Late|1", "Later|1", "Later|2");
    assertThat(await(run(queries.currentPersistenceIds())))
        .contains("Late|1", "Later|2")
        .doesNotHaveDuplicates();
  }

  @Test
  void aTagQueryResumesAfterAnyEventWithNoGapAndNoRepeat() {
    for (int i = 0; i < 12; i++) {
      host.persist("B" + i % 2 + "|" + i, 1, tagged(i + "x", "b"), "none", tagged(i + "y", "b"));
    }
    var all = await(run(queries.currentEventsByTag("b", Offset.noOffset())));
    assertThat(all).hasSize(24);

    for (int i = 0; i < all.size(); i++) {
      var offset = JournalQueries.parseOffset(all.get(i).offset().toString());
      assertThat(events(queries.currentEventsByTag("b", offset)))
          .containsExactlyInAnyOrderElementsOf(
              all.stream().skip(i + 1).map(EventEnvelope::event).toList());
    }
  }

  @Test
  void slicesShareOutATypeAsPekkoDoes() {
    var ids = IntStream.range(0, 40).mapToObj(i -> "S|" + i * 7919).toList();
    ids.forEach(id -> host.persist(id, 1, id));
    var pekko = org.apache.pekko.persistence.Persistence.get(host.system);
    var seen = new ArrayList<String>();

    for (var range : queries.sliceRanges(4)) {
      var source =
          queries.<String>currentEventsBySlices(
              "S", range.first(), range.second(), Offset.noOffset());
      for (var envelope : await(run(source))) {
        assertThat(envelope.slice())
            .isEqualTo(pekko.sliceForPersistenceId(envelope.persistenceId()))
            .isBetween(range.first(), range.second());
        assertThat(envelope.entityType()).isEqualTo("S");
        seen.add(envelope.getEvent());
      }
    }

    assertThat(seen).containsExactlyInAnyOrderElementsOf(ids);
    assertThatThrownBy(() -> queries.eventsBySlices("S", 5, 1024, Offset.noOffset()))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void oneEventCanBeLoadedWithItsTimeAndMetadata() {
    host.write(Host.atomic(Host.event("L|1", 1, "a").withMetadata("meta")));

    var envelope = await(queries.<String>loadEnvelope("L|1", 1));

    assertThat(envelope.getEvent()).isEqualTo("a");
    assertThat(envelope.eventMetadata()).isEqualTo(Option.apply("meta"));
    assertThat(await(queries.timestampOf("L|1", 1)))
        .contains(Instant.ofEpochMilli(envelope.timestamp()));
    assertThat(await(queries.timestampOf("L|1", 2))).isEmpty();
    assertThatThrownBy(() -> await(queries.loadEnvelope("L|1", 2)))
        .hasCauseInstanceOf(NoSuchElementException.class);
  }

  @Test
  void resumingInsideAnAdaptedEventSkipsNoneOfItsParts() {
    host.persist("D|1", 1, tagged(7, "d"));

    var parts = await(run(queries.currentEventsByTag("d", Offset.noOffset())));

    assertThat(parts.stream().map(EventEnvelope::event)).containsExactly("7a", "7b");
    assertThat(events(queries.currentEventsByTag("d", parts.get(0).offset()))).contains("7b");
    assertThat(events(queries.currentEventsByTag("d", parts.get(1).offset()))).isEmpty();
  }

  @Test
  void anOffsetFromElsewhereIsRefused() {
    var foreign = VectorOffset.START.with(new PartitionId(new UUID(1, 2), "t", 0), 5);

    for (var offset : List.of(Offset.sequence(3), foreign)) {
      assertThatThrownBy(() -> events(queries.currentEventsByTag("b", offset)))
          .hasMessageContaining("which this journal did not give");
    }
    for (var text : List.of("", "?", "AQ8=", "Ag==")) {
      assertThatThrownBy(() -> JournalQueries.parseOffset(text))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void scalaGetsTheSameEvents() {
    host.persist("Scala|1", 1, tagged("a", "scala"));
    CurrentEventsByTagQuery scala =
        PersistenceQuery.get(host.system).readJournalFor(JournalQueries.ID, ConfigFactory.empty());

    assertThat(events(scala.currentEventsByTag("scala", Offset.noOffset()).asJava()))
        .containsExactly("a");
  }

  @Test
  void liveQueriesFailWhenTheirEngineCloses(@TempDir Path directory) {
    try (var own = new Host(directory, "")) {
      own.persist("A|1", 1, tagged("a", "t"));
      var first = new CompletableFuture<EventEnvelope>();
      var live = JournalQueries.get(own.system);
      var byTag = live.eventsByTag("t", Offset.noOffset()).runForeach(first::complete, own.system);
      var byId = live.eventsByPersistenceId("B|1", 0, ALL).run(own.system);
      await(first);

      Suvanto.get(own.system).close();

      assertThatThrownBy(() -> await(byTag)).hasCauseInstanceOf(SuvantoException.class);
      assertThatThrownBy(() -> await(byId)).hasCauseInstanceOf(SuvantoException.class);
    }
  }
}
