package dev.suvanto.server.browse;

import dev.suvanto.Entry;
import dev.suvanto.Start;
import dev.suvanto.server.api.Json;
import dev.suvanto.server.api.Problem;
import dev.suvanto.server.api.RecordCalls.TailQuery;
import dev.suvanto.server.api.RecordCalls.Tailed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Predicate;
import org.apache.pekko.stream.SharedKillSwitch;
import org.apache.pekko.stream.javadsl.Source;

/**
 * A topic's records as server-sent events. It reads no faster than its client, and holds about two
 * events. An event's id is the cursor just past it, so a client that comes back with the last one
 * that it got misses nothing and gets nothing twice.
 */
final class Tail {
  private static final long EVENT_BYTES = 256 << 10;

  /** Only a write finds out that a client has gone. */
  private static final Duration HEARTBEAT = Duration.ofSeconds(2);

  private final Extent extent;
  private final Bookmark place;
  private final TailQuery query;
  private final View view;
  private final Predicate<Entry<byte[], byte[]>> wanted;

  Tail(Extent extent, Bookmark place, TailQuery query, View view) {
    extent.requireKept(place);
    this.extent = extent;
    this.place = place;
    this.query = query;
    this.view = view;
    wanted = view.having(query.key());
  }

  /**
   * To be run once.
   *
   * @param checkRights throws once the client may no longer read
   */
  Source<String, ?> events(Runnable checkRights, SharedKillSwitch closing) {
    var starts = new HashMap<Integer, Start>();
    place.offsets().forEach((partition, offset) -> starts.put(partition, Start.offset(offset)));
    var reader = extent.reader().startAt(starts);
    return (query.partition() == null ? reader : reader.partitions(query.partition()))
        .source()
        .via(closing.<Entry<byte[], byte[]>>flow())
        .batchWeighted(EVENT_BYTES, View::weightOf, Tail::batchOf, Tail::with)
        .map(this::event)
        .prepend(Source.single("id: " + place + "\n\n"))
        .keepAlive(HEARTBEAT, () -> ":\n\n")
        .map(
            event -> {
              checkRights.run();
              return event;
            });
  }

  static String problem(Throwable failure) {
    return "event: problem\ndata: " + Json.text(new Problem.Answer(Problem.of(failure))) + "\n\n";
  }

  /** With no data it is no event, but still moves the client's last id. */
  private String event(List<Entry<byte[], byte[]>> batch) {
    batch.forEach(entry -> place.move(entry.partition(), entry.offset() + 1));
    var records = batch.stream().filter(wanted).map(view::record).toList();
    String data =
        records.isEmpty() ? "" : "event: records\ndata: " + Json.text(new Tailed(records)) + "\n";
    return data + "id: " + place + "\n\n";
  }

  private static <T> List<T> batchOf(T first) {
    return with(new ArrayList<>(), first);
  }

  private static <T> List<T> with(List<T> batch, T next) {
    batch.add(next);
    return batch;
  }
}
