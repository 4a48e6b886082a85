package dev.suvanto.kafka.cluster;

import dev.suvanto.access.Resource;
import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.NodeInfo;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.catalog.PartitionInfo;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.catalog.TopicNames;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.fault.Spelling;
import dev.suvanto.actors.network.NodeAddress;
import dev.suvanto.actors.node.Node;
import dev.suvanto.kafka.call.Handler;
import dev.suvanto.kafka.call.Refusal;
import dev.suvanto.kafka.call.Request;
import dev.suvanto.kafka.call.Rights;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;

/**
 * Which node a client should ask about what. A partition is served by its leader or, if the leader
 * has no listener, by a node that has one and passes the requests on. A topic is found only with a
 * request's {@link Rights}, which are checked before anything else about it. Thread-safe.
 */
public final class Brokers {
  /** What a client sends that does not know the leader's epoch. */
  public static final int ANY_EPOCH = -1;

  private static final long CATCH_UP_MS = 1_000;

  private final Node node;
  private final int self;
  private final NodeAddress advertised;

  public Brokers(Node node, int self, NodeAddress advertised) {
    this.node = node;
    this.self = self;
    this.advertised = advertised;
  }

  public int selfId() {
    return self;
  }

  public CatalogState state() {
    return node.catalog().state();
  }

  /**
   * A handler that first waits, for up to a second, until this node knows all that the cluster had
   * agreed on. A client then sees at any node what it has just changed at another.
   */
  public <Q extends ApiMessage> Handler<Q> withFreshState(
      BiFunction<CatalogState, Request<Q>, CompletionStage<? extends ApiMessage>> handler) {
    return request ->
        node.upToDate()
            .handle((done, failure) -> true)
            .toCompletableFuture()
            .completeOnTimeout(false, CATCH_UP_MS, TimeUnit.MILLISECONDS)
            .thenComposeAsync(
                caughtUp -> handler.apply(state(), request), request.session().thread());
  }

  /** Sorted by id. */
  public List<Broker> all(CatalogState state) {
    return state.nodes().stream().flatMap(info -> brokerOf(info).stream()).toList();
  }

  /** Where to ask about a partition, an internal one too. Empty while it has no leader. */
  public Optional<Broker> serving(PartitionId partition) {
    var state = state();
    return state.partition(partition).flatMap(info -> serving(state, info));
  }

  Optional<Broker> serving(CatalogState state, PartitionInfo partition) {
    return state
        .node(partition.leader())
        .flatMap(leader -> brokerOf(leader).or(() -> standIn(state, leader)));
  }

  private Optional<Broker> standIn(CatalogState state, NodeInfo leader) {
    var brokers = all(state);
    return brokers.isEmpty()
        ? Optional.empty()
        : Optional.of(brokers.get(leader.id() % brokers.size()));
  }

  private Optional<Broker> brokerOf(NodeInfo info) {
    var address =
        info.id() == self
            ? Optional.of(advertised)
            : info.kafkaAddress().filter(known -> info.state() != NodeInfo.State.UNREACHABLE);
    return address.map(known -> Broker.of(info.id(), known, info.rack()));
  }

  /** Whether a client that asks this node about a partition has come to the right place. */
  public boolean servesHere(PartitionId partition) {
    var state = state();
    return state.partition(partition).filter(info -> servesHere(state, info)).isPresent();
  }

  private boolean servesHere(CatalogState state, PartitionInfo partition) {
    return partition.leader() == self
        || serving(state, partition).filter(broker -> broker.id() == self).isPresent();
  }

  /** A partition that this node serves. */
  public record Served(TopicInfo topic, PartitionId id, int leaderEpoch) {}

  /**
   * Finds a partition that a client has named.
   *
   * @param leaderEpoch the one that the client believes in, or {@link #ANY_EPOCH}
   * @throws Refusal unless it is allowed, exists, is {@link TopicInfo#visible}, and is served here
   *     in that epoch
   */
  public Served served(Rights rights, String name, int index, int leaderEpoch) {
    var state = state();
    var topic = topic(state, rights, name);
    var id = partition(topic, index);
    var info = topic.partitions().get(index);
    if (leaderEpoch != ANY_EPOCH && leaderEpoch != info.leaderEpoch()) {
      throw new Refusal(
          leaderEpoch < info.leaderEpoch()
              ? Errors.FENCED_LEADER_EPOCH
              : Errors.UNKNOWN_LEADER_EPOCH,
          "Partition %s is in leader epoch %s.".formatted(id, info.leaderEpoch()));
    }
    if (!servesHere(state, info)) {
      throw new Refusal(
          Errors.NOT_LEADER_OR_FOLLOWER, "Node %s does not lead partition %s.".formatted(self, id));
    }
    return new Served(topic, id, info.leaderEpoch());
  }

  /**
   * A {@link TopicInfo#visible} topic.
   *
   * @throws Refusal if it is denied, or there is none of this name
   */
  public static TopicInfo topic(CatalogState state, Rights rights, String name) {
    rights.checkTopic(name);
    var topic = state.topic(name).orElse(null);
    if (topic != null && topic.visible()) {
      return topic;
    }
    if (topic != null) {
      checkName(name);
    }
    throw new Refusal(
        Errors.UNKNOWN_TOPIC_OR_PARTITION,
        "Topic " + Spelling.quote(name) + " does not exist. Check the name, or create it.");
  }

  /** Throws a {@link Refusal} if the topic has no such partition. */
  public static PartitionId partition(TopicInfo topic, int index) {
    if (index < 0 || index >= topic.partitions().size()) {
      throw new Refusal(
          Errors.UNKNOWN_TOPIC_OR_PARTITION,
          "Topic '%s' has no partition %s.".formatted(topic.name(), index));
    }
    return topic.partition(index);
  }

  /** Like {@link #topic}, but a name that no topic can have is refused as such. */
  public static TopicInfo existingTopic(CatalogState state, Rights rights, String name) {
    rights.checkTopic(name);
    if (state.topic(name).isEmpty()) {
      checkName(name);
    }
    return topic(state, rights, name);
  }

  /** Throws a {@link Refusal} for a topic that only the engine may write to or change. */
  public static TopicInfo writable(TopicInfo topic) {
    if (topic.internal()) {
      throw new Refusal(
          Errors.INVALID_TOPIC_EXCEPTION,
          "Topic '%s' belongs to the engine, and clients can only read it."
              .formatted(topic.name()));
    }
    return topic;
  }

  /** Throws a {@link Refusal} for a name that no user's topic can have. */
  public static void checkName(String name) {
    try {
      TopicNames.check(name);
    } catch (Fault fault) {
      throw Refusal.of(fault).as(Errors.INVALID_TOPIC_EXCEPTION);
    }
  }

  /** Like {@link #topic}, by the id that clients know. A refusal does not give away the name. */
  public static TopicInfo topic(CatalogState state, Rights rights, Uuid id) {
    var topic =
        state
            .topic(new UUID(id.getMostSignificantBits(), id.getLeastSignificantBits()))
            .filter(TopicInfo::visible)
            .orElseThrow(() -> new Refusal(Errors.UNKNOWN_TOPIC_ID, "No topic has this id."));
    if (!rights.allows(Resource.topic(topic.name()))) {
      throw new Refusal(
          Errors.TOPIC_AUTHORIZATION_FAILED, "This is not allowed on the topic with this id.");
    }
    return topic;
  }

  /** All that are {@link TopicInfo#visible} and allowed. */
  static Stream<TopicInfo> topics(CatalogState state, Rights rights) {
    return state.topics().stream()
        .filter(topic -> topic.visible() && rights.allows(Resource.topic(topic.name())));
  }

  public static Uuid uuid(UUID id) {
    return new Uuid(id.getMostSignificantBits(), id.getLeastSignificantBits());
  }
}
