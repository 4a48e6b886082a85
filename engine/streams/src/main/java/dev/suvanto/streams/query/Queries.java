package dev.suvanto.streams.query;

import dev.suvanto.Suvanto;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.Engine;
import dev.suvanto.engine.EngineContext;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * Reads the stores of a running pipeline, from any node, whether or not that runs the pipeline.
 * Handles are cheap and thread-safe, and no call blocks.
 *
 * <p>A query sees committed state only, and each partition as of one commit, which may be a moment
 * behind the output topics. It goes to the nodes that own the partitions, and waits while one moves
 * or is restored. Its stage completes on a handler thread, or fails with a {@link
 * dev.suvanto.RefusedException}: {@code NOT_FOUND} for a store that does not exist, {@code INVALID}
 * for one of another kind or with other codecs, and {@code UNAVAILABLE} after {@code
 * suvanto.state.query-timeout}.
 *
 * <p>{@link Codec#bytes} reads the keys or the values of any store as they are stored.
 */
public final class Queries {
  private final EngineContext context;
  private final String pipeline;
  private final CompletionStage<?> started;

  private Queries(EngineContext context, String pipeline, CompletionStage<?> started) {
    this.context = context;
    this.pipeline = pipeline;
    this.started = started;
  }

  public static Queries of(Suvanto engine, String pipeline) {
    return new Queries(
        ((Engine) engine).context(), pipeline, CompletableFuture.completedFuture(pipeline));
  }

  /**
   * Queries that first wait for a stage, such as the start of the pipeline, and fail with it. It
   * takes the place of any stage that these wait for. A job's own queries wait for its start.
   */
  public Queries after(CompletionStage<?> stage) {
    return new Queries(context, pipeline, stage);
  }

  /** A table, an aggregate without windows, or a processor's key-value store. */
  public <K, V> KeyValueQueries<K, V> keyValue(String store, Codec<K> keys, Codec<V> values) {
    return new KeyValueQueries<>(new Lookup<>(context, started, pipeline, store, keys, values));
  }

  /** An aggregate in windows or sessions, or a processor's store of those or of events. */
  public <K, V> WindowQueries<K, V> windows(String store, Codec<K> keys, Codec<V> values) {
    return new WindowQueries<>(new Lookup<>(context, started, pipeline, store, keys, values));
  }
}
