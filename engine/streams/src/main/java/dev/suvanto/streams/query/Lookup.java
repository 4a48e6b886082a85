package dev.suvanto.streams.query;

import dev.suvanto.KeyRange;
import dev.suvanto.RefusedException;
import dev.suvanto.codec.Codec;
import dev.suvanto.codec.CodecException;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.streams.state.Format;
import dev.suvanto.streams.state.serving.Answer;
import dev.suvanto.streams.state.serving.Found;
import dev.suvanto.streams.state.serving.Place;
import dev.suvanto.streams.state.serving.Searches;
import dev.suvanto.streams.state.serving.Selection;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;

/** Encodes the queries of one store, and decodes their answers. */
final class Lookup<K, V> {
  private final EngineContext context;
  private final Searches searches;
  private final CompletionStage<?> started;
  private final String pipeline;
  private final String store;
  private final Codec<K> keys;
  private final Codec<V> values;
  private final Format keyFormat;
  private final Format valueFormat;

  Lookup(
      EngineContext context,
      CompletionStage<?> started,
      String pipeline,
      String store,
      Codec<K> keys,
      Codec<V> values) {
    this.context = context;
    this.started = started;
    this.pipeline = pipeline;
    this.store = store;
    this.keys = keys.reading(context.shapes());
    this.values = values.reading(context.shapes());
    searches = Searches.of(context);
    keyFormat = Format.of(keys);
    valueFormat = Format.of(values);
  }

  K key(Found row) {
    return keys.decode(row.key(), 0, row.key().length);
  }

  V value(Found row) {
    return values.decode(row.value(), 0, row.value().length);
  }

  <T> CompletionStage<Page<T>> plain(KeyRange<K> range, Paging paging, Function<Found, T> decode) {
    return page(false, range, Long.MIN_VALUE, Long.MAX_VALUE, paging, decode);
  }

  <T> CompletionStage<Page<T>> timed(
      KeyRange<K> range, long fromMs, long toMs, Paging paging, Function<Found, T> decode) {
    return page(true, range, fromMs, toMs, paging, decode);
  }

  private <T> CompletionStage<Page<T>> page(
      boolean timed,
      KeyRange<K> range,
      long fromMs,
      long toMs,
      Paging paging,
      Function<Found, T> decode) {
    Selection selection;
    Optional<Place> after;
    try {
      var bytes =
          new KeyRange<>(
              range.lower().map(this::encode), range.upper().map(this::encode), range.ascending());
      selection = new Selection(timed, keyFormat, valueFormat, bytes, fromMs, toMs);
      after = paging.cursor().map(Place::ofCursor);
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(
          new RefusedException(
              RefusedException.Reason.INVALID,
              "A query of store '%s' was refused. %s".formatted(store, e.getMessage()),
              e));
    }
    return context
        .toUser(searches.page(started, pipeline, store, selection, after, paging.limit()))
        .thenCompose(answer -> decoded(answer, paging, decode));
  }

  /** A value from another node may be of a shape that this one has yet to hear of. */
  private <T> CompletionStage<Page<T>> decoded(
      Answer answer, Paging paging, Function<Found, T> decode) {
    var next =
        answer.stoppedAt().map(place -> new Paging(paging.limit(), Optional.of(place.toCursor())));
    Supplier<Page<T>> page = () -> new Page<>(answer.rows().stream().map(decode).toList(), next);
    try {
      return CompletableFuture.completedFuture(page.get());
    } catch (CodecException e) {
      return context.toUser(context.node().upToDate()).thenApply(done -> page.get());
    }
  }

  private KeyRange.Bound<byte[]> encode(KeyRange.Bound<K> bound) {
    return new KeyRange.Bound<>(keys.encode(bound.key()).clone(), bound.inclusive());
  }
}
