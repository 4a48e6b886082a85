package dev.suvanto.server.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.suvanto.Journal;
import dev.suvanto.KeyValue;
import dev.suvanto.OnError;
import dev.suvanto.Reading;
import dev.suvanto.RefusedException;
import dev.suvanto.Start;
import dev.suvanto.Suvanto;
import dev.suvanto.Table;
import dev.suvanto.TableView;
import dev.suvanto.Topic;
import dev.suvanto.TopicSpec;
import dev.suvanto.admin.TopicDescription;
import dev.suvanto.codec.Codec;
import dev.suvanto.server.api.RecordQuery;
import dev.suvanto.server.api.TableQuery;
import dev.suvanto.server.output.Shown;
import dev.suvanto.server.output.ValueViewer;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A topic that was found in an engine, which would otherwise create it on first use. */
public final class ExistingTopic {
  /** A pager may hold up the output for long, and its user would not call that hung. */
  private static final Duration OUTPUT_DEADLINE = Duration.ofDays(7);

  private final Suvanto engine;
  private final String name;

  private ExistingTopic(Suvanto engine, String name) {
    this.engine = engine;
    this.name = name;
  }

  public static CompletionStage<ExistingTopic> find(Suvanto engine, String name) {
    return engine
        .admin()
        .findTopic(name)
        .thenApply(
            found ->
                found
                    .map(topic -> new ExistingTopic(engine, name))
                    .orElseThrow(() -> missing(name)));
  }

  /** For reading, so one of the engine's own topics is refused. */
  public static CompletionStage<TopicDescription> describe(Suvanto engine, String name) {
    return find(engine, name).thenCompose(found -> engine.admin().describeTopic(name));
  }

  private static RefusedException missing(String name) {
    return new RefusedException(
        RefusedException.Reason.NOT_FOUND, "Topic '" + name + "' does not exist.");
  }

  public CompletionStage<Topic<byte[], byte[]>> forWriting() {
    Topic<byte[], byte[]> topic = engine.topic(TopicSpec.of(name, Codec.bytes(), Codec.bytes()));
    return topic.ready().thenApply(ready -> topic);
  }

  /** A group's member is listed under {@code member}. */
  public Reading<byte[], Shown, ?> records(RecordQuery query, String member) {
    Topic<byte[], Shown> topic = engine.topic(shown());
    return query.group() == null
        ? limited(topic.reader(), query)
        : limited(topic.group(query.group()).member(member).deadline(OUTPUT_DEADLINE), query);
  }

  private static <S extends Reading<byte[], Shown, S>> S limited(S reading, RecordQuery query) {
    S strict =
        reading
            .startAt(Objects.requireNonNullElse(query.from(), Start.oldest()))
            .onError(OnError.fail().retries(0));
    S ending = query.follow() ? strict : strict.stopAtEnd();
    return query.max() == null ? ending : ending.stopAfter(query.max());
  }

  /** The rows of a table, by key, and the handle to close after them. */
  public record TableRows(
      Table<byte[], Shown> table, CompletionStage<Stream<KeyValue<byte[], Shown>>> rows) {}

  public TableRows table(TableQuery query) {
    Table<byte[], Shown> table = engine.table(shown());
    Instant asOf = query.asOf();
    String wanted = query.key();
    if (wanted == null) {
      return new TableRows(
          table,
          asOf == null
              ? table.ready().thenApply(TableView::scan)
              : table.asOf(asOf).thenApply(TableView::scan));
    }
    byte[] key = wanted.getBytes(UTF_8);
    CompletionStage<Optional<Shown>> value =
        asOf == null ? table.ready().thenApply(ready -> ready.get(key)) : table.getAsOf(key, asOf);
    return new TableRows(
        table,
        value.thenApply(
            found ->
                Stream.of(
                    new KeyValue<>(key, found.orElseThrow(() -> noValue(name, wanted, asOf))))));
  }

  public static RefusedException noValue(String topic, String key, @Nullable Instant asOf) {
    return new RefusedException(
        RefusedException.Reason.NOT_FOUND,
        "Key '%s' has no value in topic '%s'%s."
            .formatted(key, topic, asOf == null ? "" : " as of " + asOf));
  }

  /** Reads values as their writer's codec or serializer made them. */
  public static TopicSpec<byte[], byte[]> stored(String name) {
    return specOf(name, Codec.bytes());
  }

  private TopicSpec<byte[], Shown> shown() {
    return specOf(name, new ValueViewer());
  }

  private static <V> TopicSpec<byte[], V> specOf(String name, Codec<V> values) {
    return TopicSpec.of(
        name, Codec.bytes(), name.startsWith("__journal.") ? Journal.serialized(values) : values);
  }
}
