package dev.suvanto.server.api;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.suvanto.Start;
import dev.suvanto.access.Operation;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reading committed records with no state in the server: a cursor says where to go on. */
public final class RecordCalls {
  private static final String PARTITION = "By default all.";
  private static final String KEY = "Only the records with this key.";
  private static final String SKIP_DELETED =
      "Go on from the oldest record if retention has passed the cursor. By default that is a 410.";

  /** Which records to read, and from where. */
  public sealed interface Selection extends Showing {
    @Nullable Integer partition();

    @Nullable Start from();

    @Nullable String cursor();

    boolean skipDeleted();

    @Nullable String key();
  }

  /** Asks for a page. */
  public record PageQuery(
      @JsonPropertyDescription(PARTITION) @Nullable Integer partition,
      @JsonPropertyDescription("Where to begin. By default the oldest, or backward the newest.")
          @Nullable Start from,
      @JsonPropertyDescription("Read what lies before the place, the newest first.")
          boolean backward,
      @JsonPropertyDescription(KEY) @Nullable String key,
      @JsonPropertyDescription(LIMIT) @Nullable Integer limit,
      @JsonPropertyDescription("A page's 'next' or 'start'. It overrules 'from'.")
          @Nullable String cursor,
      @JsonPropertyDescription(SKIP_DELETED) boolean skipDeleted,
      @JsonPropertyDescription(KEY_ENCODING) @Nullable Encoding keyEncoding,
      @JsonPropertyDescription(VALUE_ENCODING) @Nullable Encoding valueEncoding,
      @JsonPropertyDescription(CUT_AT) @Nullable Integer cutAt)
      implements Selection {}

  /** Asks for records as they come. */
  public record TailQuery(
      @JsonPropertyDescription(PARTITION) @Nullable Integer partition,
      @JsonPropertyDescription("Where to begin. By default the newest.") @Nullable Start from,
      @JsonPropertyDescription(KEY) @Nullable String key,
      @JsonPropertyDescription(
              "An event's id, or a page's cursor. It overrules 'from', and the header Last-Event-ID overrules it.")
          @Nullable String cursor,
      @JsonPropertyDescription(SKIP_DELETED) boolean skipDeleted,
      @JsonPropertyDescription(KEY_ENCODING) @Nullable Encoding keyEncoding,
      @JsonPropertyDescription(VALUE_ENCODING) @Nullable Encoding valueEncoding,
      @JsonPropertyDescription(CUT_AT) @Nullable Integer cutAt)
      implements Selection {}

  /** A record. A null value is a tombstone. */
  public record ShownRecord(
      int partition,
      long offset,
      Instant timestamp,
      @JsonRawValue @Nullable String key,
      @JsonInclude(NON_NULL) @Nullable Encoding keyEncoding,
      @JsonPropertyDescription(Showing.KEY_SHOWN) @JsonInclude(NON_NULL) @JsonRawValue
          @Nullable String keyShown,
      int keyBytes,
      @JsonRawValue @Nullable String value,
      @JsonInclude(NON_NULL) @Nullable Encoding valueEncoding,
      int valueBytes,
      @JsonInclude(NON_NULL) @Nullable Boolean valueCut,
      List<ShownHeader> headers) {}

  /** A header, whose value is a string or null. */
  public record ShownHeader(
      String name,
      @JsonRawValue @Nullable String value,
      @JsonInclude(NON_NULL) @Nullable Encoding valueEncoding) {}

  /** Each partition's records are in order, and partitions are merged by time. */
  public record Page(
      List<ShownRecord> records,
      @JsonPropertyDescription("How many records were looked at.") long scanned,
      @JsonPropertyDescription("Whether 'next' leads further now. Even an empty page can say so.")
          boolean more,
      @JsonPropertyDescription("The cursor from which to go on.") String next,
      @JsonPropertyDescription("The cursor at which this page began, for the other direction.")
          String start) {}

  /** The data of one event of a tail. */
  public record Tailed(List<ShownRecord> records) {}

  public static final Call<PageQuery, Page> PAGE =
      new Call<>(
          "GET",
          "/v1/topics/{topic}/records",
          "Reads a page of records, by offset, by time or by key.",
          PageQuery.class,
          Page.class,
          Need.onTopic(Operation.READ));

  public static final Call<TailQuery, Tailed> TAIL =
      new Call<>(
          "GET",
          "/v1/topics/{topic}/tail",
          "Follows a topic. Each event 'records' has this data, and an event 'problem' has an error and is the last.",
          TailQuery.class,
          Tailed.class,
          Need.onTopic(Operation.READ));

  private RecordCalls() {}
}
