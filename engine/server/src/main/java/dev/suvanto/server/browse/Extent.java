package dev.suvanto.server.browse;

import static java.util.concurrent.CompletableFuture.completedStage;

import dev.suvanto.Entry;
import dev.suvanto.OnError;
import dev.suvanto.Reader;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.Start;
import dev.suvanto.Suvanto;
import dev.suvanto.admin.TopicDescription;
import dev.suvanto.admin.TopicDescription.Log;
import dev.suvanto.server.api.Problem;
import dev.suvanto.server.api.RecordCalls.Selection;
import dev.suvanto.server.endpoint.ExistingTopic;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.japi.Pair;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.javadsl.Source;

/** The partitions that a query reads, and how far each reached when it came. */
final class Extent {
  /** A cursor for this many always fits a URL and a header. */
  static final int MAX_PARTITIONS = 1024;

  /** How many partitions one request reads at once. */
  static final int PARALLELISM = 4;

  private final TopicDescription topic;
  private final Selection query;
  private final Reader<byte[], byte[]> reader;
  private final List<Integer> partitions;

  private Extent(Suvanto engine, TopicDescription topic, Selection query) {
    this.topic = topic;
    this.query = query;
    partitions = choose();
    var strict =
        engine
            .topic(ExistingTopic.stored(topic.topic().name()))
            .reader()
            .onError(OnError.fail().retries(0));
    reader = query.skipDeleted() ? strict.skipDeleted() : strict;
  }

  static CompletionStage<Extent> of(Suvanto engine, String topic, Selection query) {
    return ExistingTopic.describe(engine, topic)
        .thenApply(found -> new Extent(engine, found, query));
  }

  private List<Integer> choose() {
    int count = topic.partitions().size();
    Integer chosen = query.partition();
    if (chosen == null && count > MAX_PARTITIONS) {
      throw View.invalid("a topic of over " + MAX_PARTITIONS + " partitions needs 'partition'");
    }
    if (chosen != null && (chosen < 0 || chosen >= count)) {
      throw new RefusedException(
          Reason.NOT_FOUND,
          "Topic '%s' has no partition %d. Choose from 0 to %d."
              .formatted(topic.topic().name(), chosen, count - 1));
    }
    return chosen == null
        ? topic.partitions().stream().map(TopicDescription.Partition::index).toList()
        : List.of(chosen);
  }

  List<Integer> partitions() {
    return partitions;
  }

  Reader<byte[], byte[]> reader() {
    return reader;
  }

  /** Leaving out a partition that cannot answer would pass a part off as the whole. */
  Log log(int index) {
    var partition = topic.partitions().get(index);
    return partition
        .log()
        .orElseThrow(
            () ->
                new RefusedException(
                    Reason.UNAVAILABLE,
                    "Partition %d of '%s' cannot be read, though another may be, by 'partition'. %s"
                        .formatted(index, topic.topic().name(), partition.error().orElse(""))));
  }

  /** Where the query begins: at its cursor, at its place, or else at {@code usual}. */
  CompletionStage<Bookmark> start(Start usual, Errand errand) {
    if (query.cursor() != null) {
      return completedStage(Bookmark.parse(query.cursor(), topic.topic(), query.partition()));
    }
    Start from = query.from() == null ? usual : query.from();
    return errand.run(
        Source.from(partitions)
            .mapAsync(
                PARALLELISM,
                index -> offsetOf(index, from, errand).thenApply(at -> Pair.create(index, at))),
        Sink.<Bookmark, Pair<Integer, Long>>fold(
            new Bookmark(topic.topic(), query.partition()),
            (bookmark, found) -> {
              bookmark.move(found.first(), found.second());
              return bookmark;
            }));
  }

  /** Refuses to read forward over a gap that the query has not accepted. */
  void requireKept(Bookmark bookmark) {
    for (int index : partitions) {
      long oldest = log(index).startOffset();
      if (bookmark.offset(index) < oldest && !query.skipDeleted()) {
        throw new Problem.GoneException(
            "The cursor is at offset %d of %s-%d, but retention has deleted everything before %d. To accept the gap, add skipDeleted=true."
                .formatted(bookmark.offset(index), topic.topic().name(), index, oldest));
      }
    }
  }

  private CompletionStage<Long> offsetOf(int index, Start place, Errand errand) {
    Log log = log(index);
    long end = log.stableOffset();
    if (place instanceof Start.Time) {
      var first = reader.partitions(index).startAt(place).stopAtEnd().source().map(Entry::offset);
      return errand.run(first, Sink.headOption()).thenApply(at -> Math.min(end, at.orElse(end)));
    }
    if (place instanceof Start.Offset at) {
      return completedStage(Math.max(log.startOffset(), Math.min(at.offset(), end)));
    }
    return completedStage(place instanceof Start.Oldest ? log.startOffset() : end);
  }
}
