package dev.suvanto.server.browse;

import dev.suvanto.KeyRange;
import dev.suvanto.KeyValue;
import dev.suvanto.Table;
import dev.suvanto.server.api.TableCalls.RangeQuery;
import dev.suvanto.server.api.TableCalls.Row;
import dev.suvanto.server.api.TableCalls.RowQuery;
import dev.suvanto.server.api.TableCalls.Rows;
import dev.suvanto.server.endpoint.ExistingTopic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Reads a table that is ready. A cursor is the last key of the page before. */
final class TableReads {
  private TableReads() {}

  static CompletionStage<Row> row(
      Table<byte[], byte[]> table, String topic, RowQuery query, View view) {
    byte[] key = view.key("key", query.key());
    CompletionStage<Optional<byte[]>> value =
        query.asOf() == null
            ? CompletableFuture.completedStage(table.get(key))
            : table.getAsOf(key, query.asOf());
    return value.thenApply(
        found ->
            view.row(
                key,
                found.orElseThrow(() -> ExistingTopic.noValue(topic, query.key(), query.asOf())),
                null,
                null));
  }

  static Rows rows(Table<byte[], byte[]> table, KeyRange<byte[]> range, int limit, View view) {
    Iterator<KeyValue<byte[], byte[]>> all = table.range(range).iterator();
    var rows = new ArrayList<Row>();
    byte[] last = {};
    long bytes = 0;
    while (rows.size() < limit && bytes < RecordScan.PAGE_BYTES && all.hasNext()) {
      var row = all.next();
      rows.add(view.row(row.key(), row.value(), null, null));
      bytes += row.key().length + row.value().length;
      last = row.key();
    }
    // The mark keeps the cursor of an empty key from being empty.
    String next = "k" + Base64.getUrlEncoder().withoutPadding().encodeToString(last);
    return new Rows(rows, table.size(), all.hasNext() ? next : null);
  }

  static KeyRange<byte[]> rangeOf(RangeQuery query, View view) {
    KeyRange<byte[]> range =
        query.prefix() == null
            ? between(query.from(), query.until(), view)
            : startingWith(view.key("prefix", query.prefix()));
    if (query.cursor() == null) {
      return query.backward() ? range.descending() : range;
    }
    var past = Optional.of(new KeyRange.Bound<>(keyOf(query.cursor()), false));
    return query.backward()
        ? new KeyRange<>(range.lower(), past, false)
        : new KeyRange<>(past, range.upper(), true);
  }

  static KeyRange<byte[]> between(@Nullable String from, @Nullable String until, View view) {
    KeyRange<byte[]> range =
        from == null ? KeyRange.all() : KeyRange.atLeast(view.key("from", from));
    return until == null ? range : range.andBelow(view.key("until", until));
  }

  private static KeyRange<byte[]> startingWith(byte[] prefix) {
    for (int length = prefix.length; length > 0; length--) {
      if (prefix[length - 1] != (byte) 0xff) {
        byte[] past = Arrays.copyOf(prefix, length);
        past[length - 1]++;
        return KeyRange.atLeast(prefix).andBelow(past);
      }
    }
    return KeyRange.atLeast(prefix);
  }

  private static byte[] keyOf(String cursor) {
    try {
      return Base64.getUrlDecoder().decode(cursor.startsWith("k") ? cursor.substring(1) : "?");
    } catch (IllegalArgumentException e) {
      throw View.invalid("the cursor is not the 'next' of a page of a table");
    }
  }
}
