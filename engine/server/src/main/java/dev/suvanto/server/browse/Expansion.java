package dev.suvanto.server.browse;

import static java.util.concurrent.CompletableFuture.completedStage;

import dev.suvanto.Entry;
import dev.suvanto.OnError;
import dev.suvanto.Suvanto;
import dev.suvanto.admin.TopicDescription;
import dev.suvanto.server.endpoint.ExistingTopic;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.stream.javadsl.Sink;

/**
 * Finds how much larger a topic's records are than its log, which may be compressed. A sample is
 * enough to say that they fit a limit. That they do not is said only after reading that much, as
 * compaction may have left little behind a dense start.
 */
final class Expansion {
  private static final long SAMPLE_BYTES = 8 << 20;
  private static final int ROW_OVERHEAD_BYTES = 32;

  private final long maxBytes;
  private final Map<Integer, Long> next = new HashMap<>();
  private long allOffsets;
  private long passedOffsets;
  private long readBytes;
  private double estimatedBytes;

  private Expansion(TopicDescription topic, long maxBytes) {
    this.maxBytes = maxBytes;
    for (var partition : topic.partitions()) {
      partition
          .log()
          .ifPresent(
              log -> {
                next.put(partition.index(), log.startOffset());
                allOffsets += log.endOffset() - log.startOffset();
              });
    }
  }

  /** At least 1. */
  static CompletionStage<Double> of(
      Suvanto engine, TopicDescription topic, long maxBytes, Errand errand) {
    if (topic.sizeBytes() == 0 || topic.sizeBytes() > maxBytes) {
      return completedStage(1.0);
    }
    var sample = new Expansion(topic, maxBytes);
    var reader =
        engine
            .topic(ExistingTopic.stored(topic.topic().name()))
            .reader()
            .onError(OnError.fail().retries(0))
            .skipDeleted()
            .stopAtEnd();
    return errand
        .run(reader.source().takeWhile(sample::take), Sink.ignore())
        .thenApply(
            done ->
                Math.max(
                    1,
                    Math.max(sample.estimatedBytes, (double) sample.readBytes)
                        / (double) topic.sizeBytes()));
  }

  private boolean take(Entry<byte[], byte[]> entry) {
    Long from = next.put(entry.partition(), entry.offset() + 1);
    passedOffsets += entry.offset() + 1 - (from == null ? entry.offset() : from);
    readBytes += ROW_OVERHEAD_BYTES + View.lengthOf(entry.key()) + View.lengthOf(entry.value());
    double whole = (double) readBytes * (double) allOffsets / (double) Math.max(1, passedOffsets);
    if (readBytes >= SAMPLE_BYTES && whole <= (double) maxBytes) {
      estimatedBytes = whole;
      return false;
    }
    return readBytes <= maxBytes;
  }
}
