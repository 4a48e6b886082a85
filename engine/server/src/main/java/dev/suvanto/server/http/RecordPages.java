package dev.suvanto.server.http;

import dev.suvanto.Delivery;
import dev.suvanto.Reading;
import dev.suvanto.server.api.RecordQuery;
import dev.suvanto.server.endpoint.ExistingTopic;
import dev.suvanto.server.output.EntryLines;
import dev.suvanto.server.output.Results;
import dev.suvanto.server.output.Shown;
import java.io.ByteArrayOutputStream;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** Feeds a cursor with a topic's records: a page for each delivery. */
final class RecordPages {
  private RecordPages() {}

  static Cursor open(ExistingTopic topic, RecordQuery query, ActorSystem system) {
    Reading<byte[], Shown, ?> reading = topic.records(query, "http");
    boolean endless = query.follow() && query.max() == null;
    var cursor = new Cursor(/* readsAhead= */ query.group() == null);
    ActorRef<Delivery<byte[], Shown>> pager =
        Adapter.spawnAnonymous(
            system,
            Behaviors.receiveMessage(
                delivery -> {
                  offer(delivery, cursor);
                  return Behaviors.same();
                }));
    // Its subscription ends with it, and leaves what was not acknowledged to the group.
    cursor.closing().thenRun(() -> system.stop(Adapter.toClassic(pager)));
    try {
      reading
          .deliverTo(pager)
          .done()
          .whenComplete(
              (done, failure) -> {
                if (endless && failure == null) {
                  cursor.abort(); // If the client did not ask for this end, the engine is closing.
                }
                cursor.end(failure);
              });
    } catch (RuntimeException e) {
      cursor.abort();
      throw e;
    }
    return cursor;
  }

  private static void offer(Delivery<byte[], Shown> delivery, Cursor cursor) {
    try {
      var page = new ByteArrayOutputStream();
      var results = new Results(page);
      delivery.entries().forEach(new EntryLines(results)::write);
      results.flush();
      cursor.offer(page.toByteArray(), delivery::ack);
    } catch (RuntimeException e) {
      delivery.fail(e);
    }
  }
}
