package dev.suvanto.streams.progress;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedStage;

import dev.suvanto.KeyValue;
import dev.suvanto.Position;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.Table;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.Engine;
import dev.suvanto.streams.plan.Names;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * All that a job has stored about itself, at one moment. It lies in a compacted topic of one
 * partition. That topic is always forced to disk, and so is every transaction that it is part of: a
 * power cut never parts a task's position from its state and output.
 *
 * <pre>
 * key                                 value, JSON with "version": 1
 * manifest                            {@link Manifest}
 * task/SECTION/PARTITION              {@link Checkpoint}
 * task/SECTION/PARTITION/GENERATION   the part of one that an edit has moved to other tasks
 * </pre>
 *
 * @param checkpoints newest generation first
 */
public record Progress(Optional<Manifest> manifest, List<Checkpoint> checkpoints) {
  public static final int VERSION = 1;
  public static final String MANIFEST = "manifest";

  private static final String TASK = "task/";
  private static final Codec<Manifest> MANIFESTS = Codec.json(Manifest.class);
  private static final Codec<Checkpoint> CHECKPOINTS = Codec.json(Checkpoint.class);

  /** Small segments keep short what a starting task has to read. */
  public static TopicSpec<String, byte[]> topic(String pipeline) {
    return TopicSpec.of(Names.progress(pipeline), Codec.utf8(), Codec.bytes())
        .compacted()
        .setting("segment.bytes", Integer.toString(8 << 20));
  }

  /**
   * Holds all that was committed before the call, for which it waits until every transaction that
   * was open then has ended. Creates nothing.
   */
  public static CompletionStage<Progress> read(Suvanto engine, String pipeline) {
    return load(engine, pipeline, true);
  }

  /** As {@link #read}, but may lack what was committed after a transaction that is still open. */
  public static CompletionStage<Progress> glance(Suvanto engine, String pipeline) {
    return load(engine, pipeline, false);
  }

  public static CompletionStage<Optional<Manifest>> manifest(Suvanto engine, String pipeline) {
    return glance(engine, pipeline).thenApply(Progress::manifest);
  }

  private static CompletionStage<Progress> load(Suvanto engine, String pipeline, boolean whole) {
    var node = ((Engine) engine).context().node();
    return node.upToDate()
        .thenCompose(
            done -> {
              var stored = node.catalog().state().topic(Names.progress(pipeline));
              if (stored.isEmpty()) {
                return completedStage(new Progress(Optional.empty(), List.of()));
              }
              var table = engine.table(topic(pipeline));
              CompletionStage<?> loaded = table.ready();
              if (whole) {
                loaded =
                    loaded
                        .thenCompose(ready -> node.partitions().describe(stored.get().partition(0)))
                        .thenCompose(status -> reach(table, pipeline, status.highWatermark()));
              }
              return loaded.thenApply(all -> of(table)).whenComplete((read, e) -> table.close());
            });
  }

  private static CompletionStage<Optional<byte[]>> reach(
      Table<String, byte[]> table, String pipeline, long endOffset) {
    return endOffset == 0
        ? completedStage(Optional.empty())
        : table.getAtLeast(MANIFEST, new Position(Names.progress(pipeline), 0, endOffset - 1));
  }

  private static Progress of(Table<String, byte[]> table) {
    return new Progress(
        table.get(MANIFEST).map(Progress::manifestOf),
        table
            .prefix(TASK)
            .map(KeyValue::value)
            .map(Progress::checkpointOf)
            .sorted(Comparator.comparingLong(Checkpoint::generation).reversed())
            .toList());
  }

  public static byte[] keyOf(Checkpoint checkpoint) {
    return nameOf(checkpoint).getBytes(UTF_8);
  }

  /** A key that the task's later checkpoints do not overwrite. */
  public static byte[] lastingKeyOf(Checkpoint checkpoint) {
    return (nameOf(checkpoint) + "/" + checkpoint.generation()).getBytes(UTF_8);
  }

  private static String nameOf(Checkpoint checkpoint) {
    return TASK + checkpoint.section() + "/" + checkpoint.partition();
  }

  public static byte[] bytesOf(Checkpoint checkpoint) {
    return CHECKPOINTS.encode(checkpoint);
  }

  public static byte[] bytesOf(Manifest manifest) {
    return MANIFESTS.encode(manifest);
  }

  public static Manifest manifestOf(byte[] bytes) {
    var manifest = MANIFESTS.decode(bytes, 0, bytes.length);
    check(manifest.version());
    return manifest;
  }

  public static Checkpoint checkpointOf(byte[] bytes) {
    var checkpoint = CHECKPOINTS.decode(bytes, 0, bytes.length);
    check(checkpoint.version());
    return checkpoint;
  }

  private static void check(int version) {
    if (version != VERSION) {
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "The pipeline's progress is stored in version %d, and this Suvanto reads only version %d. Nothing was changed. Run the version that wrote it."
              .formatted(version, VERSION));
    }
  }

  /** A task's own last checkpoint. */
  public Optional<Checkpoint> of(String section, int partition) {
    return checkpoints.stream()
        .filter(found -> found.partition() == partition && found.section().equals(section))
        .findFirst();
  }

  /**
   * Where a reader was left, by whichever section had it before an edit. A new stream goes on from
   * where its topic was read to, and a new table has no position.
   */
  public Optional<Checkpoint.Lane> lane(String input, int partition, int origin) {
    var lanes = lanes(Names.topicOf(input), partition, origin);
    return lanes.stream()
        .filter(lane -> lane.input().equals(input))
        .findFirst()
        .or(
            () ->
                Names.isTable(input)
                    ? Optional.empty()
                    : lanes.stream()
                        .min(Comparator.comparing(lane -> Names.isTable(lane.input()))));
  }

  /**
   * Where each reader of a topic was left. They share a task, so one that is only in an older
   * checkpoint has been removed since.
   */
  public List<Checkpoint.Lane> lanes(String topic, int partition, int origin) {
    return checkpoints.stream()
        .filter(found -> found.partition() == partition)
        .map(
            found ->
                found.lanes().stream()
                    .filter(lane -> lane.origin() == origin)
                    .filter(lane -> Names.topicOf(lane.input()).equals(topic))
                    .toList())
        .filter(lanes -> !lanes.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  /** Where the operator of a store was left, by whichever section had it before an edit. */
  public long watermarkMs(String store, int partition) {
    return checkpoints.stream()
        .filter(found -> found.partition() == partition)
        .flatMap(found -> Optional.ofNullable(found.watermarks().get(store)).stream())
        .findFirst()
        .orElse(Long.MIN_VALUE);
  }
}
