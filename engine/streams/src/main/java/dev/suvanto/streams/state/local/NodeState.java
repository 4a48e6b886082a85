package dev.suvanto.streams.state.local;

import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.persistence.batch.Batch;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.rows.StorePart;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;

/** One pipeline's stores on one node. Thread-safe, and no call blocks. */
public final class NodeState {
  private static final long WINDOW_TOMBSTONE_MS = 3_600_000;

  private final Copies copies;
  private final String pipeline;

  private NodeState(Copies copies, String pipeline) {
    this.copies = copies;
    this.pipeline = pipeline;
  }

  public static NodeState of(EngineContext context, String pipeline) {
    return new NodeState(Copies.of(context), pipeline);
  }

  /** The topic that a store needs, with a partition for each task, before any task opens it. */
  public static TopicSpec<byte[], byte[]> changelog(
      String pipeline, StoreSpec<?> store, int partitions) {
    var topic =
        TopicSpec.of(StorePart.changelogOf(pipeline, store.name()), Codec.bytes(), Codec.bytes())
            .partitions(partitions)
            .compacted()
            .setting("max.message.bytes", Integer.toString(Batch.MAX_BYTES));
    // Every window ends in a tombstone. A copy that misses one is rebuilt, which costs little here.
    return store.kind() == StoreSpec.Kind.KEY_VALUE
        ? topic
        : topic.setting("delete.retention.ms", Long.toString(WINDOW_TOMBSTONE_MS));
  }

  /** The stores of one task. Nothing is read until they are followed or restored. */
  public TaskState task(int partition, List<StoreSpec<?>> stores) {
    return new TaskState(copies, pipeline, partition, stores);
  }

  /** The partitions of a store of which this node has files, which may yet prove stale. */
  public CompletionStage<Set<Integer>> warmPartitions(StoreSpec<?> store) {
    return copies.partitionsWithFiles(StorePart.filePrefixOf(pipeline, store.name()));
  }

  /** Deletes the pipeline's files on this node, but for those of stores that are open. */
  public CompletionStage<Void> deleteFiles() {
    return copies.deleteUnused(StorePart.filePrefixOf(pipeline));
  }
}
