package dev.suvanto.streams.diagram;

import dev.suvanto.streams.state.Format;
import dev.suvanto.streams.state.StoreSpec;
import java.util.List;
import java.util.Optional;

/**
 * A pipeline's steps and stores as they run, for a program to draw or to query. Unlike a {@link
 * Diagram}, it has every repartition that the topics' numbers of partitions call for.
 *
 * @param steps each comes after its inputs
 * @param globalTables the topics that every task can look into
 */
public record Graph(List<Step> steps, List<Store> stores, List<String> globalTables) {
  public Graph {
    steps = List.copyOf(steps);
    stores = List.copyOf(stores);
    globalTables = List.copyOf(globalTables);
  }

  /** What a step is. The first two read a topic. */
  public enum Kind {
    STREAM,
    TABLE,
    OPERATOR,
    REPARTITION,
    SINK
  }

  /**
   * One step.
   *
   * @param doing in a few words, such as {@code filter}
   * @param topic which it reads or writes, unless it is an operator or chooses one for each record
   * @param section whose tasks run it or, for a repartition, read it
   */
  public record Step(
      String name,
      Kind kind,
      String doing,
      Optional<String> topic,
      String section,
      List<Input> inputs,
      List<String> stores) {}

  /** One output of the step with this index. */
  public record Input(int step, int output) {}

  /** A store, and how its keys and values are written. */
  public record Store(String name, StoreSpec.Kind kind, Format keys, Format values) {}
}
