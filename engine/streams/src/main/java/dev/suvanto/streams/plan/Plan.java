package dev.suvanto.streams.plan;

import static java.util.Objects.requireNonNull;

import dev.suvanto.TopicSpec;
import dev.suvanto.streams.topology.Step;
import dev.suvanto.streams.topology.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A topology cut into sections, for sources with known numbers of partitions. Immutable. */
public final class Plan {
  private final Topology topology;
  private final List<Vertex> vertices;
  private final List<Section> sections = new ArrayList<>();
  private final Map<Vertex, Section> homes = new HashMap<>();

  public Plan(Topology topology, ToIntFunction<String> partitionsOf, Predicate<String> keysMoved) {
    this.topology = topology;
    var cut = Cut.of(topology, partitionsOf, keysMoved);
    vertices = List.copyOf(cut.vertices());
    var together = new LinkedHashMap<Vertex, List<Vertex>>();
    vertices.forEach(v -> together.computeIfAbsent(cut.leader(v), l -> new ArrayList<>()).add(v));
    together.forEach(
        (leader, members) -> {
          var entries = members.stream().filter(Vertex::isEntry).toList();
          var section =
              new Section(
                  entries.stream().map(this::topicOf).sorted().findFirst().orElseThrow(),
                  cut.partitions(leader),
                  entries,
                  vertices.stream()
                      .filter(v -> !v.inputs().isEmpty())
                      .filter(v -> cut.leader(v.inputs().get(0).from()).equals(leader))
                      .toList());
          sections.add(section);
          members.forEach(member -> homes.put(member, section));
        });
  }

  public String name() {
    return topology.name();
  }

  public List<TopicSpec<?, ?>> globals() {
    return topology.globals();
  }

  public List<Vertex> vertices() {
    return vertices;
  }

  public List<Section> sections() {
    return List.copyOf(sections);
  }

  public Section section(String name) {
    return sections.stream().filter(section -> section.name().equals(name)).findAny().orElseThrow();
  }

  /**
   * Whether the tasks of two sections, or of one, wait for each other's watermarks through
   * repartitions, and the follower has a source that can be idle.
   */
  public boolean sharesTime(Section leader, Section follower) {
    return follower.entries().stream().anyMatch(entry -> !entry.isRepartition())
        && (leader.equals(follower)
            ? leader.exits().stream().anyMatch(Vertex::isRepartition)
            : family(leader).contains(follower));
  }

  /** The section that runs a vertex, or reads a repartition. */
  public Section sectionOf(Vertex vertex) {
    return requireNonNull(homes.get(vertex));
  }

  /** The section that writes a repartition. */
  public Section writerOf(Vertex repartition) {
    return sectionOf(repartition.inputs().get(0).from());
  }

  /** Where the records of a task's entry come from: its own partition, or each writing task. */
  public List<Integer> origins(Vertex entry, int partition) {
    return entry.isRepartition()
        ? IntStream.range(0, writerOf(entry).partitions()).boxed().toList()
        : List.of(partition);
  }

  /** The topic that an entry reads. */
  public String topicOf(Vertex entry) {
    return entry.step() instanceof Step.Source<?, ?> source
        ? source.topic().name()
        : Names.repartition(name(), entry.step().name());
  }

  /** What an entry's position is stored under. A topic's streams and tables are numbered apart. */
  public String keyOf(Vertex entry) {
    String topic = topicOf(entry);
    boolean table = isTableSource(entry);
    long earlier =
        sectionOf(entry).entries().stream()
            .takeWhile(other -> !other.equals(entry))
            .filter(other -> topicOf(other).equals(topic) && isTableSource(other) == table)
            .count();
    return Names.reader(topic, table, earlier);
  }

  private static boolean isTableSource(Vertex entry) {
    return entry.table() && !entry.isRepartition();
  }

  /**
   * What an entry is known by after an edit: the stores and topics that its records can reach and,
   * if another reader of its topic reaches just those, the kinds of the steps on its way.
   */
  public List<String> traitsOf(Vertex entry) {
    var targets = targetsOf(entry);
    boolean hasTwin =
        sectionOf(entry).entries().stream()
            .filter(other -> !other.equals(entry) && topicOf(other).equals(topicOf(entry)))
            .anyMatch(other -> targetsOf(other).equals(targets));
    if (!hasTwin) {
      return targets;
    }
    var kinds = new StringJoiner(", ", targets + " by way of [", "]");
    if (entry.step() instanceof Step.Source<?, ?> source && source.eventTime().isPresent()) {
      kinds.add("event time");
    }
    for (var vertex : reachedFrom(entry)) {
      if (vertex.step() instanceof Step.Apply step) {
        kinds.add(step.kind());
      }
    }
    return Stream.concat(targets.stream(), Stream.of(kinds.toString())).toList();
  }

  private List<String> targetsOf(Vertex entry) {
    var targets = new TreeSet<String>();
    for (var vertex : reachedFrom(entry)) {
      if (vertex.step() instanceof Step.Apply step) {
        step.stores().forEach(store -> targets.add(storeTarget(store.name())));
      } else if (vertex.step() instanceof Step.Sink<?, ?> sink) {
        targets.add("topic '" + sink.topic().name() + "'");
      } else if (vertex.step() instanceof Step.RoutedSink) {
        targets.add("a chosen topic");
      }
    }
    return List.copyOf(targets);
  }

  private Set<Vertex> reachedFrom(Vertex entry) {
    var reached = new LinkedHashSet<>(Set.of(entry));
    for (var vertex : vertices) {
      if (vertex.inputs().stream().anyMatch(edge -> reached.contains(edge.from()))) {
        reached.add(vertex);
      }
    }
    return reached;
  }

  /** How a store appears among an entry's targets. */
  public static String storeTarget(String store) {
    return "store '" + store + "'";
  }

  /** Whether what an entry brings can depend on the progress of the section that reads it. */
  public boolean loopsBack(Vertex entry) {
    var upstream = new HashSet<String>();
    if (entry.isRepartition()) {
      collectUpstream(writerOf(entry), upstream);
    }
    return upstream.contains(sectionOf(entry).name());
  }

  /**
   * Whether one input of a step would have to cross a repartition for the two to be read in the
   * order of their times. A task cannot wait for what it has yet to write itself.
   */
  public boolean mustPart(Vertex side, Vertex other) {
    var own = timedEntries(side);
    var others = timedEntries(other);
    if (own.equals(others) || own.size() + others.size() < 2) {
      return false;
    }
    var upstream = new HashSet<String>();
    others.stream()
        .filter(Vertex::isRepartition)
        .forEach(entry -> collectUpstream(writerOf(entry), upstream));
    return upstream.contains(sectionOf(side).name())
        || (!others.isEmpty() && own.stream().anyMatch(this::loopsBack));
  }

  private static Set<Vertex> timedEntries(Vertex vertex) {
    return (vertex.isEntry() ? List.of(vertex) : vertex.entries())
        .stream().filter(Vertex::timed).collect(Collectors.toSet());
  }

  /** The sections that repartitions connect with this one, either way, and itself. */
  public List<Section> family(Section section) {
    var found = new ArrayList<>(List.of(section));
    for (int i = 0; i < found.size(); i++) {
      var member = found.get(i);
      for (var vertex : vertices) {
        var ends =
            vertex.isRepartition()
                ? List.of(writerOf(vertex), sectionOf(vertex))
                : List.<Section>of();
        if (ends.contains(member)) {
          ends.stream().filter(end -> !found.contains(end)).forEachOrdered(found::add);
        }
      }
    }
    return found;
  }

  private void collectUpstream(Section section, Set<String> found) {
    if (found.add(section.name())) {
      section.entries().stream()
          .filter(Vertex::isRepartition)
          .forEach(entry -> collectUpstream(writerOf(entry), found));
    }
  }
}
