package dev.suvanto.streams.task;

import dev.suvanto.Position;
import dev.suvanto.ReadFailedException;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.partition.FetchRequest;
import dev.suvanto.actors.partition.FetchResult;
import dev.suvanto.actors.partition.Isolation;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.stage.Cancellable;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.streams.plan.Lineage;
import dev.suvanto.streams.plan.Vertex;
import dev.suvanto.streams.progress.Checkpoint;
import dev.suvanto.streams.progress.Manifest;
import dev.suvanto.streams.progress.Progress;
import dev.suvanto.streams.state.cache.Cache;
import dev.suvanto.streams.topology.Flow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fills the lanes of one entry from its partition. One fetch serves every lane that has room. A
 * lane that is full stays behind and is fetched for again, so a fast writer never hides a slow one
 * and no buffer grows without limit.
 */
final class Feed {
  private static final Logger LOG = LoggerFactory.getLogger(Feed.class);

  final Vertex entry;
  final String key;
  final PartitionId partition;
  final InHand.Place place;
  final Decoder decoder;
  final Flow<Object, Object> flow;
  final boolean loopsBack;
  final Lane[] lanes;
  final @Nullable KeyPlacement placement;
  private final Setup setup;
  private final Circuit circuit;
  private final Station station;
  private final Turns turns;
  private final Probes probes;
  private @Nullable FetchRequest asked;
  private Cancellable asking = Cancellable.NOTHING;

  /** The partition's end as last heard; unknown at first. */
  private long endOffset = Long.MAX_VALUE;

  long fetchedBytes;

  Feed(Workplace at, Vertex entry, Progress progress, Circuit circuit, Probes probes) {
    this.entry = entry;
    this.circuit = circuit;
    this.probes = probes;
    setup = at.setup();
    turns = at.turns();
    var plan = setup.plan();
    key = plan.keyOf(entry);
    var topic = setup.topic(plan.topicOf(entry));
    partition = topic.partition(at.partition());
    placement =
        entry.isRepartition() || !entry.feedsStoreAmong(plan.vertices())
            ? null
            : new KeyPlacement(plan.name(), topic, at.partition());
    place =
        new InHand.Place(partition.topic(), at.partition(), entry.isRepartition(), entry.timed());
    decoder = new Decoder(entry, setup.context().shapes());
    station = circuit.station(entry);
    flow = station.output(0);
    loopsBack = plan.loopsBack(entry);
    var manifest = progress.manifest().orElseThrow();
    var all = new ArrayList<Lane>();
    for (int origin : plan.origins(entry, at.partition())) {
      var stored =
          progress
              .lane(key, at.partition(), origin)
              .filter(lane -> lane.topicId().equals(partition.topicId()))
              .orElseGet(() -> fresh(origin, manifest));
      var lineage = new Lineage(plan, entry, origin);
      long end = manifest.ends().isEmpty() ? Long.MAX_VALUE : lineage.sum(manifest::endOf);
      all.add(new Lane(this, stored, lineage, end, at.inHand()));
    }
    lanes = all.toArray(Lane[]::new);
  }

  private Checkpoint.Lane fresh(int origin, Manifest manifest) {
    var starts = manifest.starts().getOrDefault(partition.topicId().toString(), List.of());
    long offset =
        entry.table() || origin >= starts.size() ? LogPosition.OLDEST.offset() : starts.get(origin);
    long none = Long.MIN_VALUE;
    return new Checkpoint.Lane(
        key, partition.topicId(), origin, offset, LogPosition.NO_EPOCH, none, none, 0, false);
  }

  @Nullable Lookahead newLookahead() {
    var stores =
        circuit.storesBehind(entry).stream()
            .filter(Cache.class::isInstance)
            .toArray(Cache<?, ?, ?>[]::new);
    return stores.length == 0 ? null : new Lookahead(stores);
  }

  /** Passes the least of the lanes' watermarks on to the operators. */
  void timeMoved() {
    if (raiseStation()) {
      circuit.advance();
    }
  }

  boolean raiseStation() {
    long leastMs = Long.MAX_VALUE;
    for (var lane : lanes) {
      leastMs = Math.min(leastMs, lane.watermarkMs());
    }
    return station.raise(leastMs);
  }

  boolean ended() {
    return List.of(lanes).stream().allMatch(Lane::ended);
  }

  long consumed() {
    return List.of(lanes).stream().mapToLong(Lane::consumed).sum();
  }

  /** Everything before this has been processed. */
  LogPosition position() {
    return List.of(lanes).stream()
        .map(Lane::position)
        .min(Comparator.comparingLong(LogPosition::offset))
        .orElseThrow();
  }

  /** Whether records that are known to be there are on their way. */
  boolean expectsMore() {
    return asked != null && asked.from().offset() < endOffset;
  }

  /** Sees to it that every lane with room will get more. */
  void supply() {
    LogPosition from = null;
    for (var lane : lanes) {
      if (hasRoom(lane) && (from == null || lane.fetchFrom.offset() < from.offset())) {
        from = lane.fetchFrom;
      }
    }
    if (from == null
        || (asked != null && (expectsMore() || asked.from().offset() <= from.offset()))) {
      return;
    }
    asking.cancel();
    boolean waits = !from.equals(LogPosition.OLDEST);
    var request = new FetchRequest(from, setup.settings().fetchBytes(), Isolation.COMMITTED, waits);
    asked = request;
    asking =
        setup
            .context()
            .node()
            .partitions()
            .fetch(partition, request, result -> turns.execute(() -> onAnswer(request, result)));
  }

  void close() {
    asking.cancel();
  }

  private boolean hasRoom(Lane lane) {
    return !lane.ended()
        && lane.bufferedBytes <= setup.settings().fetchBytes() * 3L / 2 / lanes.length;
  }

  @SuppressWarnings(
      "ReferenceEquality") // An equal request that was cancelled may still be answered.
  private void onAnswer(FetchRequest request, FetchResult result) {
    if (request != asked) {
      return;
    }
    asked = null;
    asking = Cancellable.NOTHING;
    if (result instanceof FetchResult.Fetched fetched) {
      share(request.from().offset(), fetched);
    } else if (result instanceof FetchResult.Cut cut) {
      LOG.warn(
          "Pipeline '{}' goes on at offset {} of {}: the log has lost what it held from there",
          setup.plan().name(),
          cut.resumeAt().offset(),
          partition);
      List.of(lanes).forEach(lane -> lane.cutBackTo(cut.resumeAt()));
    } else if (result instanceof FetchResult.OutOfRange range) {
      throw new ReadFailedException(
          ReadFailedException.Reason.OUT_OF_RANGE,
          new Position(partition.topic(), partition.index(), request.from().offset()),
          "Pipeline '%s' cannot resume %s at offset %d: the log holds only offsets %d to %d. Its task has stopped and its position is unchanged. To accept the gap, reset the pipeline."
              .formatted(
                  setup.plan().name(),
                  partition,
                  request.from().offset(),
                  range.status().startOffset(),
                  range.status().highWatermark()),
          null);
    } else {
      throw new Interruption(((FetchResult.Failed) result).fault());
    }
  }

  private void share(long askedOffset, FetchResult.Fetched fetched) {
    endOffset = fetched.status().stableOffset();
    long tick = probes.tick();
    var byOrigin =
        entry.isRepartition()
            ? fetched.batches().stream().collect(Collectors.groupingBy(Feed::originOf))
            : Map.of(partition.index(), fetched.batches());
    for (var lane : lanes) {
      long from = lane.fetchFrom.offset();
      if (from >= askedOffset && from < fetched.next().offset() && hasRoom(lane)) {
        var batches = byOrigin.getOrDefault(lane.origin, List.of());
        long bytes = Batch.HEADER_BYTES + batches.stream().mapToLong(Batch::sizeBytes).sum();
        fetchedBytes += bytes;
        lane.add(
            new Lane.Run(
                batches, Math.max(from, fetched.fromOffset()), fetched.next(), bytes, tick));
      }
    }
  }

  private static int originOf(Batch batch) {
    var records = batch.records();
    return records.next() ? Frames.origin(records) : -1;
  }
}
