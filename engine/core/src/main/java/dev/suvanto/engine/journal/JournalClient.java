package dev.suvanto.engine.journal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.suvanto.Suvanto;
import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.entity.Answer;
import dev.suvanto.actors.entity.Entities;
import dev.suvanto.actors.entity.Question;
import dev.suvanto.actors.node.Node;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.Failures;
import dev.suvanto.engine.producer.Partitioner;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.pekko.actor.ActorSystem;
import org.jspecify.annotations.Nullable;

/**
 * Finds the partition of an entity in one life of an engine, and asks it. Thread-safe. Its stages
 * complete on the engine's threads, so users' code must move to its own.
 */
record JournalClient(EngineContext engine) {
  /** Starts the system's engine if it is not running. */
  static JournalClient of(ActorSystem system) {
    return new JournalClient(((Engine) Suvanto.get(system)).context());
  }

  /** Runs a call so that all it throws fails its stage, as an exception of the API. */
  static <T extends @Nullable Object> CompletionStage<T> guard(Supplier<CompletionStage<T>> call) {
    var result = new CompletableFuture<T>();
    try {
      call.get()
          .whenComplete(
              (value, failure) -> {
                if (failure == null) {
                  result.complete(value);
                } else {
                  result.completeExceptionally(Failures.translate(failure));
                }
              });
    } catch (RuntimeException e) {
      result.completeExceptionally(Failures.translate(e));
    }
    return result;
  }

  static PartitionId partitionOf(TopicInfo topic, String key) {
    byte[] bytes = EntityId.encode("persistence id", key);
    return topic.partition(
        Partitioner.partitionOf(bytes, 0, bytes.length, topic.partitions().size()));
  }

  Node node() {
    return engine.node();
  }

  CompletableFuture<Answer> ask(PartitionId partition, Question question) {
    return node().entities().ask(partition, question);
  }

  /** Asks the key's partition of a topic, which is made if it is missing. */
  CompletionStage<Answer> write(String topic, String key, Question question) {
    return prepare(topic, key, question).get();
  }

  /** As {@link #write}, with all the work done that can be done before it is started. */
  Supplier<CompletionStage<Answer>> prepare(String topic, String key, Question question) {
    var known = node().catalog().state().topic(topic);
    if (known.isPresent()) {
      var partition = partitionOf(known.get(), key);
      return () -> ask(partition, question);
    }
    return () ->
        engine
            .toUser(node().entities().topic(topic))
            .thenCompose(made -> ask(partitionOf(made, key), question));
  }

  /** Asks the key's partition of a topic, if there is such a topic. */
  CompletionStage<Optional<Answer>> read(String topic, String key, Question question) {
    return locate(topic, key)
        .thenCompose(
            found ->
                found.isEmpty()
                    ? completedFuture(Optional.<Answer>empty())
                    : ask(found.get(), question).thenApply(Optional::of));
  }

  CompletionStage<Optional<PartitionId>> locate(String topic, String key) {
    return catalog().thenApply(state -> state.topic(topic).map(info -> partitionOf(info, key)));
  }

  /** The catalog with all that was agreed on before the call, so no replaced leader is asked. */
  CompletionStage<CatalogState> catalog() {
    var upToDate = node().upToDate().toCompletableFuture();
    return (upToDate.isDone() ? upToDate : engine.toUser(upToDate))
        .thenApply(done -> node().catalog().state());
  }

  CompletionStage<Long> highest(String persistenceId) {
    var id = EntityId.of(persistenceId);
    return read(EntityId.topicOf(id.type()), id.key(), Question.Recall.highest(id.key()))
        .thenApply(found -> found.map(page -> ((Answer.Page) page).highest()).orElse(0L));
  }

  /** The topics of events that pass the test, as soon as there is one. It can be cancelled. */
  CompletableFuture<List<TopicInfo>> awaitTopics(Predicate<TopicInfo> test) {
    var found = new CompletableFuture<List<TopicInfo>>();
    var watch =
        node()
            .catalog()
            .watch(
                state -> {
                  var topics = Entities.eventTopics(state).stream().filter(test).toList();
                  if (!topics.isEmpty()) {
                    found.complete(topics);
                  }
                });
    engine.toUser(found).exceptionally(stopped -> fail(found, stopped));
    found.whenComplete((topics, failure) -> watch.cancel());
    return found;
  }

  private static List<TopicInfo> fail(CompletableFuture<?> waiting, Throwable why) {
    waiting.completeExceptionally(why);
    return List.of();
  }
}
