package dev.suvanto;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.admin.Admin;
import dev.suvanto.engine.Hosting;
import dev.suvanto.metrics.Metrics;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.actor.ClassicActorSystemProvider;

/**
 * An engine: the topics, groups and tables of one data directory. Thread-safe. A JVM can hold any
 * number of engines, each on its own directory.
 *
 * <p>An engine can be used at once. What is asked of it while it recovers is done afterwards, in
 * order.
 */
public interface Suvanto extends AutoCloseable {
  /**
   * The engine of an ActorSystem, typed or classic, started on first use in the directory that
   * {@code suvanto.directory} names. It closes with the system's coordinated shutdown. If the
   * system's provider is {@code cluster}, the engine is a node of that cluster.
   *
   * @throws RefusedException if the directory is not set, is in use or is not one that this version
   *     can open
   */
  static Suvanto get(ClassicActorSystemProvider system) {
    return Hosting.extensionOf(system);
  }

  /**
   * Starts an engine with an ActorSystem of its own. The directory is created if it is missing.
   *
   * @throws RefusedException if the directory is in use or is not one that this version can open
   */
  static Suvanto open(Path directory) {
    return open(directory, ConfigFactory.empty());
  }

  /**
   * Like {@link #open(Path)}, with settings that override the application's {@code suvanto} ones.
   * With {@code suvanto.cluster.address} among them, the engine is a node of a cluster.
   */
  static Suvanto open(Path directory, Config settings) {
    return Hosting.open(Optional.of(directory), settings);
  }

  /**
   * Like {@link #open(Path, Config)}, in the directory that {@code suvanto.directory} names. A node
   * that stores nothing needs none.
   */
  static Suvanto open(Config settings) {
    return Hosting.open(Optional.empty(), settings);
  }

  /** A handle on a topic, which is created if it is missing. */
  <K, V> Topic<K, V> topic(TopicSpec<K, V> spec);

  /**
   * A handle on the topic's table, which starts to load unless another handle already holds it. The
   * topic is created if it is missing. Wait for {@link Table#ready} before reading.
   */
  <K, V> Table<K, V> table(TopicSpec<K, V> spec);

  /** Starts a pipeline, or other work that runs on an engine, and gives its handle at once. */
  default <H> H run(Launchable<H> work) {
    return work.launch(this);
  }

  /**
   * Writes to any topics, and moves any groups, all or nothing. {@code work} fills the transaction
   * on the calling thread, and the stage is that of {@link Transaction#commit}. If {@code work}
   * throws, the transaction is aborted, and the stage fails with what was thrown. Calls that
   * overlap take effect in no promised order.
   */
  CompletionStage<Void> transact(Handler<Transaction> work);

  /**
   * Takes over a transactional id, for transactions that keep their order and fence a predecessor.
   * Each may stay open for {@code suvanto.transactions.timeout}.
   */
  Transactor transactor(String id);

  /** Likewise, with a time-out of up to {@code suvanto.transactions.max-timeout}. */
  Transactor transactor(String id, Duration timeout);

  /** Creates, inspects, changes and deletes topics and groups. */
  Admin admin();

  /**
   * This node's health and figures. {@code metrics().bindTo(registry)} gives them to Micrometer.
   */
  Metrics metrics();

  /** Completes when the engine has recovered its catalog, or fails with the reason it could not. */
  CompletionStage<Void> ready();

  /**
   * Lets handlers finish and commit, waits for sends to be acknowledged, and frees every thread,
   * file and mapping. Each wait is bounded by {@code suvanto.shutdown-timeout}. Safe to repeat.
   */
  CompletionStage<Void> closeAsync();

  /**
   * Completes once the engine has closed and freed its directory and port, whoever closed it. If
   * its cluster threw it out, this fails instead, with a {@link RefusedException} whose reason is
   * {@code UNAVAILABLE}. Its data is then whole, and it can be opened again.
   */
  CompletionStage<Void> whenClosed();

  /** Waits for {@link #closeAsync}. This is the one call that blocks: keep it out of actors. */
  @Override
  default void close() {
    closeAsync().toCompletableFuture().join();
  }
}
