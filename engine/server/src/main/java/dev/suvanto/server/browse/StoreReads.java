package dev.suvanto.server.browse;

import static java.util.Objects.requireNonNullElse;

import dev.suvanto.KeyRange;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.codec.Codec;
import dev.suvanto.server.api.Encoding;
import dev.suvanto.server.api.PipelineCalls.StoreQuery;
import dev.suvanto.server.api.PipelineCalls.StoreRows;
import dev.suvanto.server.api.TableCalls.Row;
import dev.suvanto.streams.Pipelines;
import dev.suvanto.streams.diagram.Graph;
import dev.suvanto.streams.query.Page;
import dev.suvanto.streams.query.Paging;
import dev.suvanto.streams.query.Queries;
import dev.suvanto.streams.state.Format;
import dev.suvanto.streams.state.StoreSpec;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** Reads a pipeline's store without its code, by what its graph says of it. */
final class StoreReads {
  private StoreReads() {}

  static CompletionStage<StoreRows> page(Suvanto engine, String pipeline, StoreQuery query) {
    return Pipelines.of(engine)
        .status(pipeline)
        .thenCompose(
            job -> page(engine, pipeline, storeOf(job.graph(), pipeline, query.store()), query));
  }

  private static CompletionStage<StoreRows> page(
      Suvanto engine, String pipeline, Graph.Store store, StoreQuery query) {
    var view =
        new View(
            engine,
            query,
            encodingOf(store.keys(), Encoding.TEXT),
            encodingOf(store.values(), Encoding.JSON));
    var paging = new Paging(View.limitOf(query.limit()), Optional.ofNullable(query.cursor()));
    var queries = Queries.of(engine, pipeline);
    if (store.kind() != StoreSpec.Kind.KEY_VALUE) {
      return queries
          .windows(store.name(), Codec.bytes(), Codec.bytes())
          .range(
              rangeOf(query, view),
              requireNonNullElse(query.fromTime(), Instant.MIN),
              requireNonNullElse(query.toTime(), Instant.MAX),
              paging)
          .thenApply(
              page -> rows(page, it -> view.row(it.key(), it.value(), it.start(), it.end())));
    }
    if (query.fromTime() != null || query.toTime() != null) {
      throw View.invalid("store '" + store.name() + "' has no windows, so it takes no times");
    }
    return queries
        .keyValue(store.name(), Codec.bytes(), Codec.bytes())
        .range(rangeOf(query, view), paging)
        .thenApply(page -> rows(page, it -> view.row(it.key(), it.value(), null, null)));
  }

  private static KeyRange<byte[]> rangeOf(StoreQuery query, View view) {
    byte[] key = query.key() == null ? null : view.key("key", query.key());
    KeyRange<byte[]> range =
        key == null
            ? TableReads.between(query.from(), query.until(), view)
            : KeyRange.atLeast(key).andAtMost(key);
    return query.backward() ? range.descending() : range;
  }

  private static <T> StoreRows rows(Page<T> page, Function<T, Row> show) {
    return new StoreRows(
        page.items().stream().map(show).toList(), page.next().flatMap(Paging::cursor).orElse(null));
  }

  private static Graph.Store storeOf(Graph graph, String pipeline, String name) {
    return graph.stores().stream()
        .filter(store -> store.name().equals(name))
        .findAny()
        .orElseThrow(
            () ->
                new RefusedException(
                    RefusedException.Reason.NOT_FOUND,
                    "Pipeline '%s' has no store '%s'.".formatted(pipeline, name)));
  }

  private static Encoding encodingOf(Format format, Encoding otherwise) {
    return switch (format) {
      case INT32 -> Encoding.INT32;
      case INT64 -> Encoding.INT64;
      case FLOAT64 -> Encoding.FLOAT64;
      case UTF8, UUID -> Encoding.TEXT;
      case KEY -> Encoding.BASE64;
      case BYTES, JSON, KRYO, CUSTOM -> otherwise;
    };
  }
}
