package dev.suvanto.server.client;

import dev.suvanto.RefusedException;
import dev.suvanto.SuvantoException;
import dev.suvanto.server.api.Call;
import dev.suvanto.server.api.Call.Nothing;
import dev.suvanto.server.api.Problem;
import dev.suvanto.server.api.ProducerCalls;
import dev.suvanto.server.api.ProducerCalls.Batch;
import dev.suvanto.server.api.ProducerCalls.Item;
import dev.suvanto.server.api.ProducerCalls.Size;
import dev.suvanto.server.api.ProducerCalls.Stored;
import java.util.List;
import java.util.function.Supplier;

/** A producer on the server, replaced if it has lapsed while input was slow. Thread-safe. */
final class RemoteProducer {
  private final Requests requests;
  private final String topic;
  private String id;
  private long sequence;

  RemoteProducer(Requests requests, String topic) {
    this.requests = requests;
    this.topic = topic;
    id = open();
  }

  synchronized void check(Size size) {
    call(ProducerCalls.CHECK, () -> size);
  }

  /** Never throws: what is not known to be refused counts as unknown. */
  synchronized Stored send(List<Item> records) {
    try {
      Stored stored = call(ProducerCalls.SEND, () -> new Batch(sequence, records));
      sequence++;
      return stored;
    } catch (RuntimeException e) {
      boolean refused = e instanceof RefusedException || e instanceof Problem.GoneException;
      return new Stored(0, refused ? 0 : records.size(), Problem.of(e));
    }
  }

  synchronized void close() {
    try {
      requests.once(ProducerCalls.CLOSE, id, new Nothing());
    } catch (SuvantoException ignored) {
      // It lapses on its own, and every batch has had its answer.
    }
  }

  private <Q, A> A call(Call<Q, A> call, Supplier<Q> body) {
    try {
      return requests.persistently(call, id, body.get());
    } catch (Problem.GoneException e) {
      // No answer was lost before this one, so the request has had no effect.
      id = open();
      sequence = 0;
      return requests.persistently(call, id, body.get());
    }
  }

  private String open() {
    return requests.once(ProducerCalls.OPEN, topic, new Nothing()).id();
  }
}
