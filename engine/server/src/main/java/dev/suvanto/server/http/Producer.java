package dev.suvanto.server.http;

import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.Topic;
import dev.suvanto.server.api.Json;
import dev.suvanto.server.api.Problem;
import dev.suvanto.server.api.ProducerCalls;
import dev.suvanto.server.api.ProducerCalls.Batch;
import dev.suvanto.server.api.ProducerCalls.Item;
import dev.suvanto.server.api.ProducerCalls.Size;
import dev.suvanto.server.api.ProducerCalls.Stored;
import dev.suvanto.server.endpoint.Sending;
import dev.suvanto.server.endpoint.Writing;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One client's writing. See {@link ProducerCalls}. Thread-safe. */
final class Producer {
  private final Topic<byte[], byte[]> topic;
  private final Executor blocking;
  private long nextSequence;
  private @Nullable CompletableFuture<Stored> last;

  Producer(Topic<byte[], byte[]> topic, Executor blocking) {
    this.topic = topic;
    this.blocking = blocking;
  }

  void check(Size size) {
    int keyBytes = Objects.requireNonNullElse(size.keyBytes(), 0);
    if (keyBytes < 0 || size.valueBytes() < 0) {
      throw new RefusedException(Reason.INVALID, "A size cannot be negative.");
    }
    if ((long) keyBytes + size.valueBytes() > Json.MAX_BODY_BYTES) {
      throw new RefusedException(
          Reason.TOO_LARGE,
          "The record is larger than any topic's max.message.bytes can be. Split it.");
    }
    byte[] key = size.keyBytes() == null ? null : new byte[keyBytes];
    new Sending(topic).check(new Item(key, new byte[size.valueBytes()], null));
  }

  synchronized CompletionStage<Stored> send(Batch batch) {
    if (last != null && batch.sequence() == nextSequence - 1) {
      return last;
    }
    if (batch.sequence() != nextSequence || (last != null && !last.isDone())) {
      throw new RefusedException(
          Reason.CONFLICT,
          "Batch %d is out of turn, and was not written. Send batch %d, once all before it are answered."
              .formatted(batch.sequence(), nextSequence));
    }
    if (batch.records().size() > ProducerCalls.MAX_BATCH_RECORDS) {
      throw new RefusedException(
          Reason.TOO_LARGE,
          "A batch may hold %d records. This one has more, and was not written."
              .formatted(ProducerCalls.MAX_BATCH_RECORDS));
    }
    nextSequence++;
    last = CompletableFuture.supplyAsync(() -> store(batch.records()), blocking);
    return last;
  }

  private Stored store(List<Item> records) {
    var sending = new Sending(topic);
    for (Item record : records) {
      if (!sending.send(record)) {
        break;
      }
    }
    Writing.Outcome outcome = sending.end();
    Throwable failure = outcome.failure();
    return new Stored(
        outcome.written(), outcome.unknown(), failure == null ? null : Problem.of(failure));
  }
}
