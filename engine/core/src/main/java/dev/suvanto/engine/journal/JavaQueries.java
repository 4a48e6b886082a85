package dev.suvanto.engine.journal;

import dev.suvanto.JournalQueries;
import dev.suvanto.actors.entity.Question;
import dev.suvanto.actors.fault.Spelling;
import dev.suvanto.engine.journal.EventSources.Found;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.NotUsed;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.japi.Pair;
import org.apache.pekko.persistence.Persistence;
import org.apache.pekko.persistence.journal.EventAdapters;
import org.apache.pekko.persistence.query.EventEnvelope;
import org.apache.pekko.persistence.query.Offset;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.javadsl.Source;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/** Turns stored events into the envelopes of Pekko's queries. */
final class JavaQueries implements JournalQueries {
  private final ActorSystem system;
  private final EventSources sources;
  private final Payloads payloads;
  private final EventAdapters adapters;

  JavaQueries(ActorSystem system, String writePlugin) {
    this.system = system;
    sources = new EventSources(system);
    payloads = Payloads.of(system);
    adapters = Persistence.get(system).adaptersFor(writePlugin);
  }

  @Override
  public Source<EventEnvelope, NotUsed> eventsByPersistenceId(String id, long from, long to) {
    return open(sources.byId(id, from, to, true));
  }

  @Override
  public Source<EventEnvelope, NotUsed> currentEventsByPersistenceId(
      String id, long from, long to) {
    return open(sources.byId(id, from, to, false));
  }

  @Override
  public Source<EventEnvelope, NotUsed> eventsByTag(String tag, Offset offset) {
    return open(sources.scan(Optional.empty(), new Question.Tag(tag), offset, true));
  }

  @Override
  public Source<EventEnvelope, NotUsed> currentEventsByTag(String tag, Offset offset) {
    return open(sources.scan(Optional.empty(), new Question.Tag(tag), offset, false));
  }

  @Override
  public <E>
      Source<org.apache.pekko.persistence.query.typed.EventEnvelope<E>, NotUsed> eventsBySlices(
          String type, int min, int max, Offset offset) {
    return bySlices(type, min, max, offset, true).map(JavaQueries::typed);
  }

  @Override
  public <E>
      Source<org.apache.pekko.persistence.query.typed.EventEnvelope<E>, NotUsed>
          currentEventsBySlices(String type, int min, int max, Offset offset) {
    return bySlices(type, min, max, offset, false).map(JavaQueries::typed);
  }

  @Override
  public int sliceForPersistenceId(String id) {
    return Question.Slices.of(id);
  }

  @Override
  public List<Pair<Integer, Integer>> sliceRanges(int ranges) {
    return Persistence.get(system).getSliceRanges(ranges);
  }

  @Override
  public CompletionStage<Optional<Instant>> timestampOf(String id, long sequenceNr) {
    return sources
        .byId(id, sequenceNr, sequenceNr, false)
        .map(found -> Instant.ofEpochMilli(found.event().timestampMs()))
        .runWith(Sink.headOption(), system)
        // What is chained to Pekko's own stage would run in the common pool.
        .thenApplyAsync(found -> found, system.dispatcher());
  }

  @Override
  public <E>
      CompletionStage<org.apache.pekko.persistence.query.typed.EventEnvelope<E>> loadEnvelope(
          String id, long sequenceNr) {
    return currentEventsByPersistenceId(id, sequenceNr, sequenceNr)
        .runWith(Sink.headOption(), system)
        .thenApplyAsync(
            found ->
                typed(
                    found.orElseThrow(
                        () ->
                            new NoSuchElementException(
                                "%s has no event with sequence number %d."
                                    .formatted(Spelling.quote(id), sequenceNr)))),
            system.dispatcher());
  }

  @Override
  public Source<String, NotUsed> persistenceIds() {
    return sources.persistenceIds(true);
  }

  @Override
  public Source<String, NotUsed> currentPersistenceIds() {
    return sources.persistenceIds(false);
  }

  @Override
  public CompletionStage<Optional<Long>> currentLastSequenceNumberByPersistenceId(String id) {
    return JournalClient.guard(() -> JournalClient.of(system).highest(id))
        .thenApplyAsync(
            highest -> Optional.of(highest).filter(number -> number > 0), system.dispatcher());
  }

  private Source<EventEnvelope, NotUsed> bySlices(
      String type, int min, int max, Offset offset, boolean live) {
    if (min < 0 || min > max || max >= Question.Slices.COUNT) {
      throw new IllegalArgumentException(
          "Slices %d to %d are no range within 0 to %d."
              .formatted(min, max, Question.Slices.COUNT - 1));
    }
    var slices = new Question.Slices(EntityId.prefixOf(type), min, max);
    return open(sources.scan(Optional.of(type), slices, offset, live));
  }

  private Source<EventEnvelope, NotUsed> open(Source<Found, NotUsed> events) {
    return events.mapConcat(this::envelopes);
  }

  /** Where an adapter makes several events of one, only the last resumes after it. */
  private List<EventEnvelope> envelopes(Found found) {
    var message = payloads.message(found.persistenceId(), found.event());
    var adapter = adapters.get(message.payload().getClass());
    var events =
        CollectionConverters.asJava(
            adapter.fromJournal(message.payload(), message.manifest()).events());
    var envelopes = new ArrayList<EventEnvelope>(events.size());
    for (var event : events) {
      envelopes.add(
          new EventEnvelope(
              envelopes.size() == events.size() - 1 ? found.after() : found.before(),
              message.persistenceId(),
              message.sequenceNr(),
              event,
              message.timestamp(),
              message.metadata()));
    }
    return envelopes;
  }

  @SuppressWarnings("unchecked") // Pekko's signature lets the caller name the events' type.
  private static <E> org.apache.pekko.persistence.query.typed.EventEnvelope<E> typed(
      EventEnvelope plain) {
    return new org.apache.pekko.persistence.query.typed.EventEnvelope<>(
        plain.offset(),
        plain.persistenceId(),
        plain.sequenceNr(),
        Option.apply((E) plain.event()),
        plain.timestamp(),
        plain.eventMetadata(),
        EntityId.of(plain.persistenceId()).type(),
        Question.Slices.of(plain.persistenceId()));
  }
}
