package dev.suvanto.server.client;

import dev.suvanto.server.api.ProducerCalls;
import dev.suvanto.server.api.ProducerCalls.Item;
import dev.suvanto.server.api.ProducerCalls.Size;
import dev.suvanto.server.api.ProducerCalls.Stored;
import dev.suvanto.server.endpoint.Writing;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Keeps one batch on its way while the next one fills, so a slow pipe's records leave at once and
 * batches grow with load.
 */
final class RemoteWriting implements Writing {
  private static final int BATCH_BYTES = 1 << 20;

  private final RemoteProducer producer;
  private final CompletableFuture<Outcome> outcome;

  /** Sizes that the topic takes. It takes whatever is no larger in both parts, so few are asked. */
  private final List<Size> accepted = new ArrayList<>();

  private List<Item> filling = new ArrayList<>();
  private long fillingBytes;
  private boolean ended;

  RemoteWriting(RemoteProducer producer, Executor threads) {
    this.producer = producer;
    outcome = CompletableFuture.supplyAsync(this::sendBatches, threads);
    outcome.whenComplete((known, failure) -> takeNoMore());
  }

  @Override
  public void check(Item record) {
    var size =
        new Size(
            record.key() == null ? null : record.key().length,
            record.value() == null ? 0 : record.value().length);
    for (Size known : accepted) {
      if (covers(known, size)) {
        return;
      }
    }
    producer.check(size);
    accepted.removeIf(known -> covers(size, known));
    accepted.add(size);
  }

  private static boolean covers(Size large, Size small) {
    return large.valueBytes() >= small.valueBytes()
        && ((large.keyBytes() == null || small.keyBytes() == null)
            ? Objects.equals(large.keyBytes(), small.keyBytes())
            : large.keyBytes() >= small.keyBytes());
  }

  @Override
  public synchronized boolean send(Item record) {
    while (!ended && !fits(record)) {
      awaitChange();
    }
    if (ended) {
      return false;
    }
    if (filling.isEmpty()) {
      notifyAll();
    }
    filling.add(record);
    fillingBytes += record.sizeBytes();
    return true;
  }

  private boolean fits(Item record) {
    return filling.isEmpty()
        || (filling.size() < ProducerCalls.MAX_BATCH_RECORDS
            && fillingBytes + record.sizeBytes() <= BATCH_BYTES);
  }

  @Override
  public Outcome end() {
    takeNoMore();
    return outcome.join();
  }

  private synchronized void takeNoMore() {
    ended = true;
    notifyAll();
  }

  private Outcome sendBatches() {
    long written = 0;
    try {
      for (List<Item> batch = nextBatch(); !batch.isEmpty(); batch = nextBatch()) {
        Stored stored = producer.send(batch);
        written += stored.written();
        if (stored.error() != null) {
          return new Outcome(written, stored.unknown(), stored.error().toException());
        }
      }
      return new Outcome(written, 0, null);
    } finally {
      producer.close();
    }
  }

  /** Empty once writing has ended and all has been sent. */
  private synchronized List<Item> nextBatch() {
    while (!ended && filling.isEmpty()) {
      awaitChange();
    }
    List<Item> batch = filling;
    filling = new ArrayList<>();
    fillingBytes = 0;
    notifyAll();
    return batch;
  }

  @SuppressWarnings("WaitNotInLoop") // Both callers loop.
  private synchronized void awaitChange() {
    try {
      wait();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      takeNoMore();
    }
  }
}
