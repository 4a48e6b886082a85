package dev.suvanto.engine.journal;

import static scala.jdk.javaapi.FutureConverters.asScala;
import static scala.jdk.javaapi.OptionConverters.toScala;

import dev.suvanto.JournalQueries;
import java.time.Instant;
import org.apache.pekko.NotUsed;
import org.apache.pekko.persistence.Persistence;
import org.apache.pekko.persistence.query.EventEnvelope;
import org.apache.pekko.persistence.query.Offset;
import org.apache.pekko.persistence.query.scaladsl.CurrentEventsByPersistenceIdQuery;
import org.apache.pekko.persistence.query.scaladsl.CurrentEventsByTagQuery;
import org.apache.pekko.persistence.query.scaladsl.CurrentLastSequenceNumberByPersistenceIdQuery;
import org.apache.pekko.persistence.query.scaladsl.CurrentPersistenceIdsQuery;
import org.apache.pekko.persistence.query.scaladsl.EventsByPersistenceIdQuery;
import org.apache.pekko.persistence.query.scaladsl.EventsByTagQuery;
import org.apache.pekko.persistence.query.scaladsl.PersistenceIdsQuery;
import org.apache.pekko.persistence.query.typed.scaladsl.CurrentEventsBySliceQuery;
import org.apache.pekko.persistence.query.typed.scaladsl.EventTimestampQuery;
import org.apache.pekko.persistence.query.typed.scaladsl.EventsBySliceQuery;
import org.apache.pekko.persistence.query.typed.scaladsl.LoadEventQuery;
import org.apache.pekko.stream.scaladsl.Source;
import scala.Option;
import scala.collection.immutable.Range;
import scala.collection.immutable.Seq;
import scala.concurrent.Future;

/** The same queries, for callers in Scala. */
record ScalaQueries(JournalQueries queries, Persistence persistence)
    implements EventsByPersistenceIdQuery,
        CurrentEventsByPersistenceIdQuery,
        EventsByTagQuery,
        CurrentEventsByTagQuery,
        EventsBySliceQuery,
        CurrentEventsBySliceQuery,
        EventTimestampQuery,
        LoadEventQuery,
        PersistenceIdsQuery,
        CurrentPersistenceIdsQuery,
        CurrentLastSequenceNumberByPersistenceIdQuery {
  @Override
  public Source<EventEnvelope, NotUsed> eventsByPersistenceId(String id, long from, long to) {
    return queries.eventsByPersistenceId(id, from, to).asScala();
  }

  @Override
  public Source<EventEnvelope, NotUsed> currentEventsByPersistenceId(
      String id, long from, long to) {
    return queries.currentEventsByPersistenceId(id, from, to).asScala();
  }

  @Override
  public Source<EventEnvelope, NotUsed> eventsByTag(String tag, Offset offset) {
    return queries.eventsByTag(tag, offset).asScala();
  }

  @Override
  public Source<EventEnvelope, NotUsed> currentEventsByTag(String tag, Offset offset) {
    return queries.currentEventsByTag(tag, offset).asScala();
  }

  @Override
  public <E>
      Source<org.apache.pekko.persistence.query.typed.EventEnvelope<E>, NotUsed> eventsBySlices(
          String type, int min, int max, Offset offset) {
    return queries.<E>eventsBySlices(type, min, max, offset).asScala();
  }

  @Override
  public <E>
      Source<org.apache.pekko.persistence.query.typed.EventEnvelope<E>, NotUsed>
          currentEventsBySlices(String type, int min, int max, Offset offset) {
    return queries.<E>currentEventsBySlices(type, min, max, offset).asScala();
  }

  @Override
  public int sliceForPersistenceId(String id) {
    return queries.sliceForPersistenceId(id);
  }

  @Override
  public Seq<Range> sliceRanges(int ranges) {
    return persistence.sliceRanges(ranges);
  }

  @Override
  public Future<Option<Instant>> timestampOf(String id, long sequenceNr) {
    return asScala(queries.timestampOf(id, sequenceNr).thenApply(found -> toScala(found)));
  }

  @Override
  public <E> Future<org.apache.pekko.persistence.query.typed.EventEnvelope<E>> loadEnvelope(
      String id, long sequenceNr) {
    return asScala(queries.<E>loadEnvelope(id, sequenceNr));
  }

  @Override
  public Source<String, NotUsed> persistenceIds() {
    return queries.persistenceIds().asScala();
  }

  @Override
  public Source<String, NotUsed> currentPersistenceIds() {
    return queries.currentPersistenceIds().asScala();
  }

  @Override
  public Future<Option<Object>> currentLastSequenceNumberByPersistenceId(String id) {
    return asScala(
        queries
            .currentLastSequenceNumberByPersistenceId(id)
            .thenApply(found -> toScala(found.map(Object.class::cast))));
  }
}
