package dev.suvanto.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.suvanto.Entry;
import dev.suvanto.Header;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.TopicSpec;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.entity.Entities;
import dev.suvanto.actors.node.Node;
import dev.suvanto.codec.Codec;
import dev.suvanto.codec.Shapes;
import dev.suvanto.persistence.batch.RecordCursor;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A spec joined to the topic that it names. Thread-safe. */
public final class TopicBinding<K, V> {
  private final TopicSpec<K, V> spec;
  private final Node node;
  private final Catalog catalog;
  private final Codec<K> keys;
  private final Codec<V> values;
  private @Nullable CompletableFuture<TopicInfo> resolving;

  TopicBinding(TopicSpec<K, V> spec, Node node, Shapes shapes) {
    this.spec = spec;
    this.node = node;
    catalog = node.catalog();
    keys = spec.keys().reading(shapes);
    values = spec.values().reading(shapes);
  }

  public TopicSpec<K, V> spec() {
    return spec;
  }

  public Codec<K> keys() {
    return keys;
  }

  public Codec<V> values() {
    return values;
  }

  /**
   * The topic as it was when it was found to fit the spec and the codecs' shapes were stored. It
   * completes on any thread. After a failure, such as a full disk, the next call tries again.
   */
  public synchronized CompletionStage<TopicInfo> resolved() {
    if (resolving == null || resolving.isCompletedExceptionally()) {
      resolving =
          completedFuture(spec).thenCompose(asked -> findOrCreate()).thenCompose(this::storeShapes);
    }
    return resolving;
  }

  /** Decodes the cursor's record. It throws what the codecs throw. */
  public Entry<K, V> entry(int partition, RecordCursor record) {
    byte[] data = record.array();
    return new Entry<>(
        spec.name(),
        partition,
        record.offset(),
        record.timestampMs(),
        record.hasKey() ? keys.decode(data, record.keyStart(), record.keyLength()) : null,
        record.hasValue() ? values.decode(data, record.valueStart(), record.valueLength()) : null,
        record.hasHeaders() ? headers(record) : List.of());
  }

  public static List<Header> headers(RecordCursor record) {
    return record.headers().stream()
        .map(raw -> new Header(new String(raw.name(), UTF_8), raw.value()))
        .toList();
  }

  private CompletionStage<TopicInfo> findOrCreate() {
    if (!keys.canonical()) {
      throw new RefusedException(
          Reason.INVALID,
          "Topic '%s' cannot use %s for keys: equal keys could get different bytes, and so land in different partitions. Use Codec.key for a record, or a codec for text or numbers."
              .formatted(spec.name(), keys));
    }
    if (spec.name().startsWith(Entities.EVENTS)) {
      return node.entities().topic(spec.name());
    }
    return catalog.ensureTopic(spec.name(), spec.partitionCount().orElse(1), spec.settings());
  }

  private CompletionStage<TopicInfo> storeShapes(TopicInfo topic) {
    var stored =
        Stream.concat(keys.shapes().stream(), values.shapes().stream())
            .filter(shape -> catalog.state().shape(shape.hash()).isEmpty())
            .map(shape -> catalog.registerShape(shape.hash(), shape.description()))
            .map(CompletionStage::toCompletableFuture)
            .toArray(CompletableFuture<?>[]::new);
    return CompletableFuture.allOf(stored).thenApply(done -> topic);
  }
}
