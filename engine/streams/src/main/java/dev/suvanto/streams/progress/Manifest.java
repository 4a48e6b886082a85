package dev.suvanto.streams.progress;

import static java.util.Objects.requireNonNull;

import dev.suvanto.TopicPartition;
import dev.suvanto.streams.diagram.Diagram;
import dev.suvanto.streams.diagram.Graph;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a pipeline was like when it was last started: enough to judge an edit, to find its state and
 * to draw it, without its code. Stored as JSON; see {@link Progress}.
 *
 * @param generation rises with each edit, so that the newest checkpoint of an input can be told
 * @param sections the number of tasks of each
 * @param starts by topic id, the offset in each partition at which a stream was first read, if that
 *     was not the oldest
 * @param ends in a bounded run, by topic, the offset in each partition at which it stops
 * @param resetting set while a reset is under way, so that one cut short is finished
 */
public record Manifest(
    int version,
    long generation,
    Diagram diagram,
    Graph graph,
    Map<String, Integer> sections,
    Map<String, Input> inputs,
    Map<String, Stored> stores,
    Map<String, List<Long>> starts,
    Optional<Map<String, List<Long>>> ends,
    boolean resetting) {

  /**
   * A topic that a section reads.
   *
   * @param format of a repartition topic, how its keys and values are written
   * @param readers by the name of each one's position, what an edit knows it by, such as the stores
   *     and topics that it feeds
   */
  public record Input(String section, Optional<String> format, Map<String, List<String>> readers) {}

  /**
   * A store, which has a part in each task of its section.
   *
   * @param sides for each input of its step, the topics and stores that it comes from
   */
  public record Stored(
      String signature, int partitions, String section, String changelog, List<String> sides) {}

  /** Whether nodes that run the one and the other can share the work. */
  public boolean runsBeside(Manifest other) {
    return isOfSameSteps(other)
        && sections.equals(other.sections)
        && inputs.equals(other.inputs)
        && stores.equals(other.stores)
        && resetting == other.resetting;
  }

  /** Whether the two can differ only in what follows from their topics' numbers of partitions. */
  public boolean isOfSameSteps(Manifest other) {
    return diagram.equals(other.diagram) && ends.isPresent() == other.ends.isPresent();
  }

  public List<String> repartitions() {
    return inputs.entrySet().stream()
        .filter(input -> input.getValue().format().isPresent())
        .map(Map.Entry::getKey)
        .toList();
  }

  public Manifest in(long laterGeneration) {
    return new Manifest(
        version,
        laterGeneration,
        diagram,
        graph,
        sections,
        inputs,
        stores,
        starts,
        ends,
        resetting);
  }

  /** Where a bounded run stops in a source. */
  public long endOf(TopicPartition source) {
    return requireNonNull(ends.orElseThrow().get(source.topic())).get(source.partition());
  }

  public Manifest beingReset() {
    return new Manifest(
        version, generation, diagram, graph, sections, inputs, stores, starts, ends, true);
  }
}
