package dev.suvanto.streams;

import dev.suvanto.Launchable;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.streams.draft.Draft;
import dev.suvanto.streams.draft.Edge;
import dev.suvanto.streams.draft.TableEdge;
import dev.suvanto.streams.job.Job;
import dev.suvanto.streams.job.JobOptions;
import dev.suvanto.streams.operator.Keyless;
import dev.suvanto.streams.run.Jobs;
import dev.suvanto.streams.state.Backend;
import dev.suvanto.streams.topology.Description;
import dev.suvanto.streams.topology.Topology;
import java.util.function.UnaryOperator;

/**
 * A computation over topics, which {@code engine.run(pipeline)} starts; see {@code
 * docs/pipelines.md}. Each call on it or on its streams and tables adds a step, so build it on one
 * thread. A job runs it as it was at the start.
 *
 * <p>Its name identifies its positions and state, and all engines of a cluster that run a pipeline
 * of one name share the work. Each step that has state takes a name too, under which that state
 * survives edits to the rest.
 */
public final class Pipeline implements Launchable<Job> {
  private final Draft draft;
  private JobOptions options = JobOptions.defaults();

  private Pipeline(String name) {
    draft = new Draft(name);
  }

  public static Pipeline named(String name) {
    return new Pipeline(name);
  }

  public String name() {
    return draft.name();
  }

  /** Every record of a topic, from the oldest, in order within each partition. */
  public <K, V> SourceStream<K, V> from(TopicSpec<K, V> topic) {
    var time = new SourceTime<K, V>(topic.name());
    return new SourceStream<>(this, draft.source(topic, false, time::chosen), time);
  }

  /** The latest value of each key of a topic, shared out among tasks by key. */
  public <K, V> SourceTable<K, V> table(TopicSpec<K, V> topic) {
    var time = new SourceTime<K, V>(topic.name());
    Edge<K, V> source = draft.source(topic, true, time::chosen);
    Edge<K, V> keyed =
        source.step(
            "table",
            source.values(),
            out -> {
              var keyless = new Keyless(topic.name());
              return (key, value, timestampMs) -> {
                if (key == null) {
                  keyless.skipped(value);
                } else {
                  out.accept(key, value, timestampMs);
                }
              };
            });
    return new SourceTable<>(this, TableEdge.unstored(topic.name(), keyed), time);
  }

  /** The latest value of each key of a topic, held whole by every engine that runs this. */
  public <K, V> GlobalTable<K, V> globalTable(TopicSpec<K, V> topic) {
    return new GlobalTable<>(topic);
  }

  /** Changes how it is run, as in {@code options(o -> o.untilEnd().standbys(1))}. */
  public Pipeline options(UnaryOperator<JobOptions> change) {
    options = change.apply(options);
    return this;
  }

  /** Keeps all state in a backend, rather than on the heap, unless a store says otherwise. */
  public Pipeline storeOn(Backend backend) {
    draft.storeOn(backend);
    return this;
  }

  /** Keeps the state of the step of a name in a backend. */
  public Pipeline storeOn(String step, Backend backend) {
    draft.storeOn(step, backend);
    return this;
  }

  /**
   * Its steps, tasks, stores and repartitions, as text.
   *
   * @throws IllegalStateException if it could not run, as when a codec cannot be inferred
   */
  public String describe() {
    return Description.of(topology()).text();
  }

  /** As {@link #describe}, as a Mermaid flowchart. */
  public String mermaid() {
    return Description.of(topology()).mermaid();
  }

  @Override
  public Job launch(Suvanto engine) {
    return Jobs.of(engine).launch(topology(), options);
  }

  Topology topology() {
    return draft.compile();
  }
}
