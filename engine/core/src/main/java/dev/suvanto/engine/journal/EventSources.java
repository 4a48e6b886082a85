package dev.suvanto.engine.journal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.suvanto.RefusedException;
import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.entity.Answer;
import dev.suvanto.actors.entity.Entities;
import dev.suvanto.actors.entity.Question;
import dev.suvanto.persistence.journal.StoredEvent;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.pekko.Done;
import org.apache.pekko.NotUsed;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.persistence.query.Offset;
import org.apache.pekko.stream.javadsl.Source;

/** The journal's stored events as streams. Each asks for a page only when there is demand. */
record EventSources(ActorSystem system) {
  /** The catalog's limit on partitions, so that none is ever kept waiting for another. */
  private static final int BREADTH = 200_000;

  private static final int KEYS_AT_ONCE = 32_768;

  /** An event, with the offsets that resume a query before it and after it. */
  record Found(String type, StoredEvent event, Offset before, Offset after) {
    String persistenceId() {
      return EntityId.prefixOf(type) + event.key();
    }
  }

  private record Placed(PartitionId partition, String type, StoredEvent event) {}

  Source<Found, NotUsed> byId(String persistenceId, long from, long to, boolean live) {
    var id = EntityId.of(persistenceId);
    return opening(
            (client, state) ->
                topics(client, state, Optional.of(id.type()), live && from <= to)
                    .map(topic -> JournalClient.partitionOf(topic, id.key()))
                    .flatMapConcat(
                        at -> read(() -> new EntityCursor(client, at, id.key(), from, to, live))))
        .map(
            event ->
                new Found(
                    id.type(),
                    event,
                    Offset.sequence(event.sequenceNr() - 1),
                    Offset.sequence(event.sequenceNr())));
  }

  /** The selected events of one entity type, or of all. */
  Source<Found, NotUsed> scan(
      Optional<String> type, Question.Selection selection, Offset offset, boolean live) {
    return opening(
        (client, state) -> {
          var start = startOf(offset, state);
          var reached = new AtomicReference<>(start);
          return topics(client, state, type, live)
              .mapConcat(TopicInfo::partitionIds)
              .flatMapMerge(BREADTH, at -> scan(client, at, selection, start.in(at), live))
              .map(
                  next -> {
                    var before = requireNonNull(reached.get());
                    var after = before.with(next.partition, next.event.offset() + 1);
                    reached.set(after);
                    return new Found(next.type, next.event, before, after);
                  });
        });
  }

  /** Every entity that has ever had an event. A live query remembers those that it has given. */
  Source<String, NotUsed> persistenceIds(boolean live) {
    return opening(
        (client, state) ->
            topics(client, state, Optional.empty(), live)
                .mapConcat(TopicInfo::partitionIds)
                .flatMapMerge(
                    BREADTH,
                    at -> {
                      var prefix = EntityId.prefixOf(EntityId.typeOf(at.topic()));
                      return (live ? liveKeys(client, at) : keys(client, at)).map(prefix::concat);
                    }));
  }

  private static Source<Placed, NotUsed> scan(
      JournalClient client, PartitionId at, Question.Selection selection, long from, boolean live) {
    var type = EntityId.typeOf(at.topic());
    return read(() -> new ScanCursor(client, at, selection, from, live))
        .map(event -> new Placed(at, type, event));
  }

  private static Source<String, NotUsed> keys(JournalClient client, PartitionId at) {
    return read(
        () ->
            new Cursor<String>() {
              private Optional<String> last = Optional.empty();

              @Override
              CompletionStage<Optional<List<String>>> next() {
                return client
                    .ask(at, new Question.ListKeys(last, KEYS_AT_ONCE))
                    .thenApply(
                        answer -> {
                          var keys = ((Answer.Keys) answer).keys();
                          last = keys.stream().reduce((earlier, later) -> later);
                          return last.map(any -> keys);
                        });
              }
            });
  }

  private static Source<String, NotUsed> liveKeys(JournalClient client, PartitionId at) {
    var all = new Question.Slices("", 0, Question.Slices.COUNT - 1);
    var given = new HashSet<String>();
    return Source.completionStage(client.engine().toUser(client.node().partitions().describe(at)))
        .flatMapConcat(
            status ->
                keys(client, at)
                    .concat(
                        scan(client, at, all, status.highWatermark(), true)
                            .map(placed -> placed.event.key())))
        .filter(given::add);
  }

  /** The topics of events, or one type's. A live query also gets those that are made later. */
  private static Source<TopicInfo, NotUsed> topics(
      JournalClient client, CatalogState state, Optional<String> type, boolean live) {
    var only = type.map(EntityId::topicOf);
    Predicate<TopicInfo> wanted = topic -> only.isEmpty() || only.get().equals(topic.name());
    if (!live) {
      return Source.from(Entities.eventTopics(state).stream().filter(wanted).toList());
    }
    return read(
        () ->
            new Cursor<TopicInfo>() {
              private final Set<UUID> given = ConcurrentHashMap.newKeySet();

              @Override
              CompletionStage<Optional<List<TopicInfo>>> next() {
                if (only.isPresent() && !given.isEmpty()) {
                  return end();
                }
                return await(client.awaitTopics(wanted.and(each -> !given.contains(each.id()))))
                    .thenApply(
                        topics -> {
                          topics.forEach(topic -> given.add(topic.id()));
                          return Optional.of(topics);
                        });
              }
            });
  }

  private static VectorOffset startOf(Offset offset, CatalogState state) {
    if (offset.equals(Offset.noOffset())) {
      return VectorOffset.START;
    }
    if (offset instanceof VectorOffset own && own.isWithin(Entities.eventTopics(state))) {
      return own;
    }
    throw new RefusedException(
        RefusedException.Reason.INVALID,
        "A query cannot resume at the offset %s, which this journal did not give. Pass an event's offset, or NoOffset to read from the start."
            .formatted(offset));
  }

  /** Each run of the source begins with the engine and the catalog as they are then. */
  private <T> Source<T, NotUsed> opening(
      BiFunction<JournalClient, CatalogState, Source<T, NotUsed>> source) {
    return Source.single(system)
        .map(JournalClient::of)
        .mapAsync(
            1,
            client ->
                JournalClient.guard(
                    () -> client.catalog().thenApply(state -> source.apply(client, state))))
        .flatMapConcat(opened -> opened);
  }

  private static <T> Source<T, NotUsed> read(Supplier<Cursor<T>> cursors) {
    return Source.<List<T>, Cursor<T>>unfoldResourceAsync(
            () -> completedFuture(cursors.get()),
            cursor -> JournalClient.guard(cursor::next),
            cursor -> {
              cursor.cancel();
              return completedFuture(Done.done());
            })
        .mapConcat(elements -> elements);
  }
}
