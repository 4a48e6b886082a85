package dev.suvanto.streams.topology;

import dev.suvanto.TopicSpec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A graph of steps, each after all of its inputs. An immutable value.
 *
 * <p>Steps that are connected without a repartition run in one task for each partition. If their
 * sources differ in partitions, those with fewer are repartitioned when the job starts.
 *
 * @param globals the topics that every node holds whole
 */
public record Topology(String name, List<Step> steps, List<TopicSpec<?, ?>> globals) {
  public Topology {
    steps = List.copyOf(steps);
    globals = List.copyOf(globals);
  }

  public static Builder named(String name) {
    return new Builder(name);
  }

  /** Gathers steps. Not thread-safe. */
  public static final class Builder {
    private final String name;
    private final List<Step> steps = new ArrayList<>();
    private final Set<String> names = new HashSet<>();
    private final List<TopicSpec<?, ?>> globals = new ArrayList<>();

    private Builder(String name) {
      this.name = name;
    }

    /** Adds a step, and gives its first output. */
    public Port add(Step step) {
      if (!names.add(step.name())) {
        throw new IllegalArgumentException(
            "Pipeline '%s' has two steps named '%s', which would share their stored state. Rename one."
                .formatted(name, step.name()));
      }
      steps.add(step);
      return new Port(steps.size() - 1, 0);
    }

    public Builder global(TopicSpec<?, ?> topic) {
      if (!globals.contains(topic)) {
        globals.add(topic);
      }
      return this;
    }

    public Topology build() {
      return new Topology(name, steps, globals);
    }
  }
}
