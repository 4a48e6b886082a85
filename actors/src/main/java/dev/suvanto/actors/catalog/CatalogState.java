package dev.suvanto.actors.catalog;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Spelling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * All that the catalog holds at one moment. Immutable. Successive states share what they have in
 * common, so a change costs the logarithm of their size.
 */
public final class CatalogState {
  private static final UUID UNFOUNDED = new UUID(0, 0);

  public static final CatalogState EMPTY = new CatalogState(new Draft());

  /** A state in the making. */
  private static final class Draft {
    long version;
    // Null if the step to this version is not known.
    @Nullable List<UUID> changed = List.of();
    UUID clusterId = UNFOUNDED;
    long topicsCreated;
    TreePMap<String, TopicInfo> byName = TreePMap.empty();
    TreePMap<UUID, TopicInfo> byId = TreePMap.empty();
    int partitionCount;
    TreePMap<Long, String> shapes = TreePMap.empty();
    long shapeCharacters;
    Documents documents = Documents.NONE;
    TreePMap<Integer, NodeInfo> nodes = TreePMap.empty();
    int lastNodeId;
    TreePMap<Integer, NodeLoad> loads = TreePMap.empty();
    long nextProducerId;
  }

  // Never changed once it is here, and safely published by this final field.
  private final Draft content;

  private CatalogState(Draft content) {
    this.content = content;
  }

  public Optional<TopicInfo> topic(String name) {
    return Optional.ofNullable(content.byName.get(name));
  }

  public Optional<TopicInfo> topic(UUID id) {
    return Optional.ofNullable(content.byId.get(id));
  }

  /**
   * The topic of this name.
   *
   * @throws Fault of kind {@code NOT_FOUND} if there is none
   */
  public TopicInfo existingTopic(String name) {
    var topic = content.byName.get(name);
    if (topic == null) {
      throw new Fault(
          Fault.Kind.NOT_FOUND,
          "Topic " + Spelling.quote(name) + " does not exist. Check the name, or create it.");
    }
    return topic;
  }

  /** Sorted by name, with the internal topics. */
  public Collection<TopicInfo> topics() {
    return content.byName.values();
  }

  /** Empty if the topic has been deleted, or has no such partition. */
  public Optional<PartitionInfo> partition(PartitionId id) {
    var topic = content.byId.get(id.topicId());
    return topic == null || id.index() < 0 || id.index() >= topic.partitions().size()
        ? Optional.empty()
        : Optional.of(topic.partitions().get(id.index()));
  }

  public Optional<String> shape(long hash) {
    return Optional.ofNullable(content.shapes.get(hash));
  }

  public Documents documents() {
    return content.documents;
  }

  /**
   * The ids of the topics that were created, changed or deleted since an earlier state of the same
   * catalog, or since {@link #EMPTY}. For the state that a watcher was given last, this costs no
   * more than the change itself.
   */
  public List<UUID> changedSince(CatalogState earlier) {
    if (earlier.content.version + 1 == content.version && content.changed != null) {
      return content.changed;
    }
    var changed = new ArrayList<UUID>();
    for (var id : earlier.content.byId.keySet()) {
      if (!content.byId.containsKey(id)) {
        changed.add(id);
      }
    }
    for (var topic : topics()) {
      if (!topic.equals(earlier.content.byId.get(topic.id()))) {
        changed.add(topic.id());
      }
    }
    return changed;
  }

  /**
   * Whether a name is the {@link PartitionId#folder} of a partition that exists, or of a topic that
   * this catalog made and has since deleted. Any other folder is not ours to remove.
   */
  public boolean explains(String folder) {
    var id = PartitionId.topicOf(folder).orElse(null);
    if (id == null) {
      return false;
    }
    var topic = content.byId.get(id);
    return topic == null ? issued(id) : PartitionId.indexOf(folder) < topic.partitions().size();
  }

  private boolean issued(UUID topicId) {
    long number = topicId.getMostSignificantBits() - content.clusterId.getMostSignificantBits();
    return number >= 0 && number < content.topicsCreated;
  }

  /** Counts up from the cluster's id. The random half keeps a restored backup from reusing it. */
  UUID nextTopicId(long random) {
    return new UUID(content.clusterId.getMostSignificantBits() + content.topicsCreated, random);
  }

  public UUID clusterId() {
    return content.clusterId;
  }

  long topicsCreated() {
    return content.topicsCreated;
  }

  /** Rises with every change. Equal versions are equal states, on every node of one cluster. */
  public long version() {
    return content.version;
  }

  int partitionCount() {
    return content.partitionCount;
  }

  Map<Long, String> shapes() {
    return content.shapes;
  }

  long shapeCharacters() {
    return content.shapeCharacters;
  }

  /** Sorted by id. */
  public Collection<NodeInfo> nodes() {
    return content.nodes.values();
  }

  public Optional<NodeInfo> node(int id) {
    return Optional.ofNullable(content.nodes.get(id));
  }

  /**
   * Whether this run of a node is known to have ended, since the node has started again or is gone
   * for good.
   */
  public boolean hasOutlived(NodeSession run) {
    return node(run.nodeId())
        .map(node -> node.incarnation() > run.incarnation())
        .orElse(run.nodeId() > 0 && run.nodeId() <= content.lastNodeId);
  }

  public NodeLoad load(int node) {
    return content.loads.getOrDefault(node, NodeLoad.NONE);
  }

  TreePMap<Integer, NodeInfo> nodesById() {
    return content.nodes;
  }

  /** The nodes that replicas belong on, reachable or not. */
  public List<NodeInfo> storageNodes() {
    return nodes().stream().filter(NodeInfo::keepsReplicas).toList();
  }

  /** Whether this is its node's latest run. */
  boolean isCurrent(NodeSession session) {
    var node = content.nodes.get(session.nodeId());
    return node != null && node.incarnation() == session.incarnation();
  }

  int lastNodeId() {
    return content.lastNodeId;
  }

  Optional<NodeInfo> node(UUID identity) {
    for (var node : nodes()) {
      if (node.identity().equals(identity)) {
        return Optional.of(node);
      }
    }
    return Optional.empty();
  }

  long nextProducerId() {
    return content.nextProducerId;
  }

  CatalogState withTopic(TopicInfo topic) {
    return new CatalogState(put(List.of(topic)));
  }

  CatalogState withoutTopic(TopicInfo topic) {
    var next = next();
    next.changed = List.of(topic.id());
    next.byName = next.byName.minus(topic.name());
    next.byId = next.byId.minus(topic.id());
    next.partitionCount -= topic.partitions().size();
    recount(next, topic.partitions(), List.of());
    return new CatalogState(next);
  }

  /** A change of nodes is one step, with the topics whose partitions it touched. */
  CatalogState with(TreePMap<Integer, NodeInfo> nodes, List<TopicInfo> revised) {
    var next = put(revised);
    next.nodes = nodes;
    next.lastNodeId = nodes.isEmpty() ? 0 : Math.max(next.lastNodeId, nodes.lastKey());
    return new CatalogState(next);
  }

  CatalogState withShape(long hash, String description) {
    var next = next();
    next.shapes = next.shapes.plus(hash, description);
    next.shapeCharacters += description.length();
    return new CatalogState(next);
  }

  CatalogState withDocuments(Documents documents) {
    var next = next();
    next.documents = documents;
    return new CatalogState(next);
  }

  CatalogState withNextProducerId(long id) {
    var next = next();
    next.nextProducerId = id;
    return new CatalogState(next);
  }

  CatalogState foundedAs(UUID clusterId) {
    var next = next();
    next.clusterId = clusterId;
    return new CatalogState(next);
  }

  /** Gives a state that was rebuilt from a snapshot its place in history. */
  CatalogState restoredAt(long version, long topicsCreated, int lastNodeId) {
    var next = next();
    next.lastNodeId = lastNodeId;
    next.version = version;
    next.topicsCreated = topicsCreated;
    next.changed = null;
    return new CatalogState(next);
  }

  private Draft put(List<TopicInfo> topics) {
    var next = next();
    var changed = new ArrayList<UUID>();
    for (var topic : topics) {
      var before = next.byId.get(topic.id());
      next.topicsCreated += before == null ? 1 : 0;
      next.partitionCount +=
          topic.partitions().size() - (before == null ? 0 : before.partitions().size());
      recount(next, before == null ? List.of() : before.partitions(), topic.partitions());
      next.byName = next.byName.plus(topic.name(), topic);
      next.byId = next.byId.plus(topic.id(), topic);
      changed.add(topic.id());
    }
    next.changed = List.copyOf(changed);
    return next;
  }

  private static void recount(Draft next, List<PartitionInfo> before, List<PartitionInfo> after) {
    var loads = new HashMap<Integer, NodeLoad>();
    for (int index = 0; index < Math.max(before.size(), after.size()); index++) {
      var old = index < before.size() ? before.get(index) : null;
      var now = index < after.size() ? after.get(index) : null;
      if (old == null || now == null || old.partitionEpoch() != now.partitionEpoch()) {
        count(next, loads, old, -1);
        count(next, loads, now, 1);
      }
    }
    loads.forEach(
        (node, load) ->
            next.loads =
                load.replicas() == 0 ? next.loads.minus(node) : next.loads.plus(node, load));
  }

  private static void count(
      Draft next, Map<Integer, NodeLoad> loads, @Nullable PartitionInfo partition, int sign) {
    if (partition != null) {
      for (var node : partition.replicas()) {
        var load = loads.computeIfAbsent(node, id -> next.loads.getOrDefault(id, NodeLoad.NONE));
        loads.put(node, load.counting(node, partition, sign));
      }
    }
  }

  private Draft next() {
    var next = new Draft();
    next.version = content.version + 1;
    next.clusterId = content.clusterId;
    next.topicsCreated = content.topicsCreated;
    next.byName = content.byName;
    next.byId = content.byId;
    next.partitionCount = content.partitionCount;
    next.shapes = content.shapes;
    next.shapeCharacters = content.shapeCharacters;
    next.documents = content.documents;
    next.nodes = content.nodes;
    next.lastNodeId = content.lastNodeId;
    next.loads = content.loads;
    next.nextProducerId = content.nextProducerId;
    return next;
  }
}
