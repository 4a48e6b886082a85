package dev.suvanto.server.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.suvanto.Header;
import dev.suvanto.Outgoing;
import dev.suvanto.Position;
import dev.suvanto.access.Operation;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Writing in one request. Unlike a producer's batch, one that is sent again is stored again. */
public final class SendCalls {
  /** A record as a person would write it. */
  public record NewRecord(
      @JsonPropertyDescription("A string is stored as its text, and anything else as JSON.")
          @Nullable Given key,
      @Nullable Encoding keyEncoding,
      @JsonPropertyDescription("Like the key. Null is a tombstone, which deletes the key.")
          Given value,
      @Nullable Encoding valueEncoding,
      List<NewHeader> headers,
      @JsonPropertyDescription("By default the key chooses it, as in Kafka.")
          @Nullable Integer partition,
      @JsonPropertyDescription("By default the engine's time.") @Nullable Instant timestamp) {

    public NewRecord {
      requireNonNull(value, "'value' is missing. To delete a key, give null");
    }

    public Outgoing<byte[], byte[]> toOutgoing() {
      return new Outgoing<>(
          Given.bytesOf("key", key, keyEncoding),
          Given.bytesOf("value", value, valueEncoding),
          Optional.ofNullable(timestamp),
          partition == null ? OptionalInt.empty() : OptionalInt.of(partition),
          headers.stream().map(NewHeader::toHeader).toList());
    }
  }

  /** A header, whose value is given as a record's is. */
  public record NewHeader(String name, @Nullable Given value, @Nullable Encoding valueEncoding) {
    public NewHeader {
      requireNonNull(name, "a header's 'name' is missing");
    }

    private Header toHeader() {
      return new Header(name, Given.bytesOf("headers", value, valueEncoding));
    }
  }

  /** Records to store in this order. */
  public record NewRecords(List<NewRecord> records) {
    public NewRecords {
      if (records.isEmpty() || records.size() > ProducerCalls.MAX_BATCH_RECORDS) {
        throw new IllegalArgumentException(
            "'records' must hold 1 to " + ProducerCalls.MAX_BATCH_RECORDS);
      }
    }
  }

  /** In the order of the records. */
  public record Positions(List<Position> positions) {}

  public static final Call<NewRecord, Position> SEND =
      new Call<>(
          "POST",
          "/v1/topics/{topic}/records",
          "Stores a record, and answers once it is as durable as its topic asks.",
          NewRecord.class,
          Position.class,
          Need.onTopic(Operation.WRITE));

  public static final Call<NewRecords, Positions> SEND_ALL =
      new Call<>(
          "POST",
          "/v1/topics/{topic}/batches",
          "Stores records in order. If any is invalid, none is stored.",
          NewRecords.class,
          Positions.class,
          Need.onTopic(Operation.WRITE));

  private SendCalls() {}
}
