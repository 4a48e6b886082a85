package dev.suvanto.server.api;

import dev.suvanto.access.Operation;
import dev.suvanto.server.api.Call.Nothing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writing over HTTP. A producer takes numbered batches, one at a time, and remembers its last
 * answer, so a batch whose answer was lost can be sent again and is not stored twice.
 */
public final class ProducerCalls {
  public static final int MAX_BATCH_RECORDS = 10_000;

  /** Names a new producer. */
  public record Opened(String id) {}

  /** The lengths of a record's parts; no {@code keyBytes} stands for no key. */
  public record Size(@Nullable Integer keyBytes, int valueBytes) {}

  /** A record. Its bytes travel as Base64; without a time it gets the engine's. */
  @SuppressWarnings("ArrayRecordComponent") // Passed along once, never compared.
  public record Item(byte @Nullable [] key, byte @Nullable [] value, @Nullable Long timestampMs) {
    public int sizeBytes() {
      return (key == null ? 0 : key.length) + (value == null ? 0 : value.length);
    }
  }

  /** Batches are numbered from 0. */
  public record Batch(long sequence, List<Item> records) {}

  /**
   * What became of a batch. Records that are neither written nor unknown were not stored.
   *
   * @param error the first, if any record failed
   */
  public record Stored(long written, long unknown, @Nullable Problem error) {}

  public static final Call<Nothing, Opened> OPEN =
      new Call<>(
          "POST",
          "/v1/topics/{topic}/producers",
          "Opens a producer, whose batches are safe to send again.",
          Nothing.class,
          Opened.class,
          Need.onTopic(Operation.WRITE));

  /** Refused as a record of that size would be. */
  public static final Call<Size, Nothing> CHECK =
      new Call<>(
          "POST",
          "/v1/producers/{id}/check",
          "Refuses what the topic would, for a record of this size.",
          Size.class,
          Nothing.class,
          Need.asWhenOpened());

  public static final Call<Batch, Stored> SEND =
      new Call<>(
          "POST",
          "/v1/producers/{id}/records",
          "Stores a numbered batch once, however often it is sent.",
          Batch.class,
          Stored.class,
          Need.asWhenOpened());

  public static final Call<Nothing, Nothing> CLOSE =
      new Call<>(
          "DELETE",
          "/v1/producers/{id}",
          "Closes a producer.",
          Nothing.class,
          Nothing.class,
          Need.asWhenOpened());

  private ProducerCalls() {}
}
