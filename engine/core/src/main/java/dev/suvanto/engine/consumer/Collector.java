package dev.suvanto.engine.consumer;

import dev.suvanto.Outgoing;
import dev.suvanto.Output;
import dev.suvanto.RefusedException;
import dev.suvanto.Topic;
import dev.suvanto.Transform;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.producer.PreparedRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Collects what a transform makes of its inputs, and forgets what a failed call made. */
final class Collector implements Output {
  private static final long TICKET_BYTES = 256 << 10;

  private final EngineContext engine;
  private final long maxBytes;
  private final List<PreparedRecord> records = new ArrayList<>();
  private final List<CompletionStage<Void>> checks = new ArrayList<>();
  private long bytes;
  private int keptRecords;
  private long keptBytes;
  private boolean open;

  Collector(EngineContext engine) {
    this.engine = engine;
    maxBytes = engine.producer().buffer().maxBurstBytes();
  }

  /** Records for a topic that is ready. */
  static <K, V> Yield of(EngineContext engine, Topic<K, V> topic, List<Outgoing<K, V>> records) {
    var collector = new Collector(engine);
    collector.open = true;
    records.forEach(record -> collector.send(topic, record));
    collector.keep();
    return collector.kept();
  }

  /**
   * Calls the transform. It gives a stage only if some topic was not ready to check its records,
   * which then count as failed unless the stage succeeds.
   */
  <T extends @Nullable Object> @Nullable CompletionStage<?> call(
      Transform<? super T> transform, T input) throws Exception {
    checks.clear();
    open = true;
    try {
      transform.apply(input, this);
    } finally {
      open = false;
    }
    return checks.isEmpty() ? null : Results.all(checks.stream());
  }

  @Override
  public <K, V> void send(Topic<K, V> topic, Outgoing<K, V> record) {
    if (!open) {
      throw new IllegalStateException("An output takes records only during its transform's call");
    }
    var prepared = engine.senderOf(topic).prepare(record, checks::add);
    if (bytes - keptBytes + prepared.sizeBytes() > maxBytes) {
      throw new RefusedException(
          RefusedException.Reason.TOO_LARGE,
          "One input has made more than %,d bytes of records, which is all that a transform can hold for it. Make fewer, or raise suvanto.producer.buffer-size."
              .formatted(maxBytes));
    }
    records.add(prepared);
    bytes += prepared.sizeBytes();
  }

  /** The last call has succeeded. */
  void keep() {
    keptRecords = records.size();
    keptBytes = bytes;
  }

  /** A ticket is committed whole, so it has to fit into the send buffer. */
  boolean isFull() {
    return keptBytes >= Math.min(TICKET_BYTES, maxBytes);
  }

  Yield kept() {
    return new Yield(records.subList(0, keptRecords), keptBytes);
  }
}
