package dev.suvanto.server.api;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.suvanto.access.Operation;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reading a topic as a table. An answer shows all that was acknowledged before its request. */
public final class TableCalls {
  static final String FROM = "The least key.";
  static final String UNTIL = "The key before which the range ends.";
  static final String BACKWARD = "The greatest key first.";

  /** Asks for one key's value. */
  public record RowQuery(
      String key,
      @JsonPropertyDescription("Heed only the records with timestamps up to this.")
          @Nullable Instant asOf,
      @JsonPropertyDescription(KEY_ENCODING) @Nullable Encoding keyEncoding,
      @JsonPropertyDescription(VALUE_ENCODING) @Nullable Encoding valueEncoding,
      @JsonPropertyDescription(CUT_AT) @Nullable Integer cutAt)
      implements Showing {
    public RowQuery {
      requireNonNull(key, "'key' is missing");
    }
  }

  /** Asks for a page of rows. */
  public record RangeQuery(
      @JsonPropertyDescription("Only the keys that start so.") @Nullable String prefix,
      @JsonPropertyDescription(FROM) @Nullable String from,
      @JsonPropertyDescription(UNTIL) @Nullable String until,
      @JsonPropertyDescription(BACKWARD) boolean backward,
      @JsonPropertyDescription(LIMIT) @Nullable Integer limit,
      @JsonPropertyDescription(CURSOR) @Nullable String cursor,
      @JsonPropertyDescription(KEY_ENCODING) @Nullable Encoding keyEncoding,
      @JsonPropertyDescription(VALUE_ENCODING) @Nullable Encoding valueEncoding,
      @JsonPropertyDescription(CUT_AT) @Nullable Integer cutAt)
      implements Showing {
    public RangeQuery {
      if (prefix != null && (from != null || until != null)) {
        throw new IllegalArgumentException("'prefix' cannot go with 'from' or 'until'");
      }
    }
  }

  /** A key and its value: in a table, in a store, or in one window of a store. */
  @JsonInclude(NON_NULL)
  public record Row(
      @JsonRawValue String key,
      @Nullable Encoding keyEncoding,
      @JsonPropertyDescription(Showing.KEY_SHOWN) @JsonRawValue @Nullable String keyShown,
      int keyBytes,
      @Nullable Instant start,
      @Nullable Instant end,
      @JsonRawValue String value,
      @Nullable Encoding valueEncoding,
      int valueBytes,
      @Nullable Boolean valueCut) {}

  /** A page of a table. */
  public record Rows(
      List<Row> rows,
      @JsonPropertyDescription("How many keys the whole table has.") long size,
      @JsonPropertyDescription("Absent at the end.") @JsonInclude(NON_NULL)
          @Nullable String next) {}

  public static final Call<RowQuery, Row> ROW =
      new Call<>(
          "GET",
          "/v1/tables/{topic}/row",
          "Looks up a key's latest value. A key that has none is a 404.",
          RowQuery.class,
          Row.class,
          Need.onTopic(Operation.READ));

  public static final Call<RangeQuery, Rows> ROWS =
      new Call<>(
          "GET",
          "/v1/tables/{topic}/rows",
          "Reads a page of a table's rows, in the order of their keys' bytes.",
          RangeQuery.class,
          Rows.class,
          Need.onTopic(Operation.READ));

  private TableCalls() {}
}
