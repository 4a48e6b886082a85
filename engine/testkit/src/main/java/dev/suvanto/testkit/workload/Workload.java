package dev.suvanto.testkit.workload;

import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.testkit.SimulatedCluster;
import dev.suvanto.testkit.TestEngine;
import dev.suvanto.testkit.history.Checker;
import dev.suvanto.testkit.history.History;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Topics, the clients that use them, and a schedule of incidents. An immutable value: each call
 * gives a changed copy. The seed decides every record; on a simulated engine with a given seed of
 * its own, the whole run. See {@code docs/simulation.md}.
 *
 * @param length how long the load lasts, by the engine's clock
 */
public record Workload(
    long seed,
    Duration length,
    List<TopicSpec<String, byte[]>> topics,
    List<Writer> writers,
    List<TransactionalWriter> transactionalWriters,
    List<Transformer> transformers,
    List<Consumer> consumers,
    List<String> tables,
    List<Scheduled> incidents) {

  /** An incident, and when it begins, counted from the workload's start. */
  public record Scheduled(Duration time, Incident incident) {
    public Scheduled {
      Require.notNegative("The time of an incident", time);
    }

    @Override
    public String toString() {
      return "at " + time.toMillis() + " ms: " + incident;
    }
  }

  public Workload {
    Require.within("A workload's length in ms", length.toMillis(), 1, Integer.MAX_VALUE);
    topics = topics.stream().distinct().toList();
    writers = List.copyOf(writers);
    transactionalWriters = List.copyOf(transactionalWriters);
    transformers = List.copyOf(transformers);
    consumers = List.copyOf(consumers);
    tables = List.copyOf(tables);
    incidents = List.copyOf(incidents);
  }

  /** Ten seconds of nothing. */
  public static Workload seeded(long seed) {
    return new Workload(
        seed,
        Duration.ofSeconds(10),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of());
  }

  public Workload lasting(Duration time) {
    return changed(copy -> copy.length = time);
  }

  /**
   * Adds a topic, which must hold no records yet. The spec gives its name, partitions and settings.
   * Its codecs are not used: a workload's keys are text and its values bytes.
   */
  public Workload topic(TopicSpec<?, ?> spec) {
    var own =
        new TopicSpec<>(
            spec.name(), Codec.utf8(), Codec.bytes(), spec.partitionCount(), spec.settings());
    return changed(copy -> copy.topics = plus(topics, own));
  }

  public Workload with(Writer writer) {
    return changed(copy -> copy.writers = plus(writers, writer));
  }

  public Workload with(TransactionalWriter writer) {
    return changed(copy -> copy.transactionalWriters = plus(transactionalWriters, writer));
  }

  public Workload with(Transformer transformer) {
    return changed(copy -> copy.transformers = plus(transformers, transformer));
  }

  public Workload with(Consumer consumer) {
    return changed(copy -> copy.consumers = plus(consumers, consumer));
  }

  /** Adds a client that keeps the topic's table open, and reads it five times a second. */
  public Workload table(String topic) {
    return changed(copy -> copy.tables = plus(tables, topic));
  }

  public Workload at(Duration time, Incident incident) {
    var due = new Scheduled(time, incident);
    return changed(copy -> copy.incidents = plus(incidents, due));
  }

  /** Both side by side, with this one's seed, for the longer of their lengths. */
  public Workload and(Workload other) {
    return new Workload(
        seed,
        length.compareTo(other.length) < 0 ? other.length : length,
        join(topics, other.topics),
        join(writers, other.writers),
        join(transactionalWriters, other.transactionalWriters),
        join(transformers, other.transformers),
        join(consumers, other.consumers),
        join(tables, other.tables),
        join(incidents, other.incidents));
  }

  /**
   * Runs the load, heals every fault, demands progress, reads everything back and checks the
   * history. The engine is left running.
   *
   * @throws AssertionError if the engine broke a promise
   * @throws IllegalArgumentException if a client names no topic of the workload, or something is
   *     due after its end
   */
  public Result run(TestEngine test) {
    return run(test, sameTest());
  }

  /** Like {@link #run(TestEngine)}, with the command that a failure names for its replay. */
  public Result run(TestEngine test, String replay) {
    return run(test, scene -> new LoneHost(test, scene), replay);
  }

  /**
   * Like {@link #run(TestEngine)}, with the clients dealt out among the nodes, which must be ready.
   * In the end it also {@link SimulatedCluster#verifyReplicas compares the replicas}.
   */
  public Result run(SimulatedCluster cluster) {
    return run(cluster, sameTest());
  }

  public Result run(SimulatedCluster cluster, String replay) {
    return run(cluster.node(0), scene -> new Fleet(cluster, scene), replay);
  }

  private String sameTest() {
    return "the same test, with Workload.seeded(" + seed + ")";
  }

  private Result run(TestEngine test, Function<Scene, Site> siteOf, String replay) {
    requireWhole();
    var history = new History(test::now);
    Result result;
    try {
      result = new Run(this, test, siteOf, history).play();
    } catch (AssertionError | RuntimeException stuck) {
      // A broken promise that came first says more than its consequence.
      Checker.verify(history, seed, replay);
      throw new AssertionError(
          "Seed %d could not finish. %s\nReplay it with:\n  %s"
              .formatted(seed, stuck.getMessage(), replay),
          stuck);
    }
    Checker.verify(history, seed, replay);
    return result;
  }

  private void requireWhole() {
    var names = topics.stream().map(TopicSpec::name).toList();
    incidents.forEach(due -> due.incident().requireSubjectAmong(topics));
    Stream.of(
            writers.stream().map(Writer::topic),
            transactionalWriters.stream().flatMap(writer -> writer.topics().stream()),
            transformers.stream().flatMap(each -> Stream.of(each.from(), each.to())),
            consumers.stream().map(Consumer::topic),
            tables.stream())
        .flatMap(used -> used)
        .filter(name -> !names.contains(name))
        .findFirst()
        .ifPresent(
            name -> {
              throw new IllegalArgumentException(
                  "A client uses '"
                      + name
                      + "', but the workload's topics are "
                      + names
                      + ". Add it with topic(spec).");
            });
    Stream.of(
            incidents.stream().map(Scheduled::time),
            transformers.stream().map(each -> each.crash().orElse(each.start())),
            consumers.stream()
                .map(each -> each.fate().map(Consumer.Fate::time).orElse(each.start())))
        .flatMap(times -> times)
        .filter(time -> time.compareTo(length) > 0)
        .findFirst()
        .ifPresent(
            time -> {
              throw new IllegalArgumentException(
                  "Something is due at %d ms, but the workload ends at %d ms. Make it last longer."
                      .formatted(time.toMillis(), length.toMillis()));
            });
  }

  private static <T> List<T> plus(List<T> items, T last) {
    return join(items, List.of(last));
  }

  private static <T> List<T> join(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private Workload changed(java.util.function.Consumer<Components> change) {
    var copy = new Components();
    change.accept(copy);
    return new Workload(
        copy.seed,
        copy.length,
        copy.topics,
        copy.writers,
        copy.transactionalWriters,
        copy.transformers,
        copy.consumers,
        copy.tables,
        copy.incidents);
  }

  /** This value's components, open to change. */
  private final class Components {
    long seed = seed();
    Duration length = length();
    List<TopicSpec<String, byte[]>> topics = topics();
    List<Writer> writers = writers();
    List<TransactionalWriter> transactionalWriters = transactionalWriters();
    List<Transformer> transformers = transformers();
    List<Consumer> consumers = consumers();
    List<String> tables = tables();
    List<Scheduled> incidents = incidents();
  }
}
