package dev.suvanto.kafka.cluster;

import static dev.suvanto.access.Operation.CREATE;
import static dev.suvanto.access.Operation.DESCRIBE;

import dev.suvanto.access.Resource;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.NodeInfo;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.kafka.call.Attempt;
import dev.suvanto.kafka.call.Call;
import dev.suvanto.kafka.call.Need;
import dev.suvanto.kafka.call.Refusal;
import dev.suvanto.kafka.call.Request;
import dev.suvanto.kafka.call.Rights;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.message.DescribeClusterResponseData.DescribeClusterBroker;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseBroker;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/**
 * Metadata and DescribeCluster. Any node can change the catalog, so each names itself controller.
 */
public final class ClusterCalls {
  private static final byte BROKER_ENDPOINTS = 1;
  private static final int FIRST_WITH_IDS = 12;

  private final Catalog catalog;
  private final Brokers brokers;
  private final TopicDefaults defaults;

  public ClusterCalls(Catalog catalog, Brokers brokers, TopicDefaults defaults) {
    this.catalog = catalog;
    this.brokers = brokers;
    this.defaults = defaults;
  }

  public List<Call<?>> rows() {
    return List.of(
        Call.of(
            ApiKeys.METADATA,
            MetadataRequestData.class,
            0,
            12,
            brokers.withFreshState(this::metadata),
            Need.eachTopic(DESCRIBE)),
        Call.of(
            ApiKeys.DESCRIBE_CLUSTER,
            DescribeClusterRequestData.class,
            0,
            1,
            brokers.withFreshState(this::describeCluster),
            Need.identity()));
  }

  private CompletionStage<MetadataResponseData> metadata(
      CatalogState state, Request<MetadataRequestData> request) {
    return topics(state, request)
        .thenApply(this::withBrokers)
        .thenApply(reply -> withOperations(reply, request));
  }

  private static MetadataResponseData withOperations(
      MetadataResponseData reply, Request<MetadataRequestData> request) {
    var rights = request.rights();
    if (request.body().includeClusterAuthorizedOperations()) {
      reply.setClusterAuthorizedOperations(rights.operationsOn(Resource.CLUSTER));
    }
    if (request.body().includeTopicAuthorizedOperations()) {
      for (var topic : reply.topics()) {
        if (topic.errorCode() == Errors.NONE.code()) {
          topic.setTopicAuthorizedOperations(rights.operationsOn(Resource.topic(topic.name())));
        }
      }
    }
    return reply;
  }

  private CompletionStage<List<MetadataResponseTopic>> topics(
      CatalogState state, Request<MetadataRequestData> request) {
    var asked = request.body().topics();
    var rights = request.rights();
    if (asked == null || (asked.isEmpty() && request.version() == 0)) {
      return CompletableFuture.completedFuture(
          Brokers.topics(state, rights).map(topic -> describe(state, topic)).toList());
    }
    var byId = asked.stream().filter(topic -> isById(topic, request.version()));
    var byName = asked.stream().filter(topic -> !isById(topic, request.version()));
    boolean create = defaults.autoCreate() && request.body().allowAutoTopicCreation();
    return Results.all(
        Stream.concat(
            byId.map(MetadataRequestTopic::topicId)
                .distinct()
                .map(id -> CompletableFuture.completedFuture(withId(state, rights, id))),
            byName
                .map(topic -> Objects.requireNonNullElse(topic.name(), ""))
                .distinct()
                .map(name -> named(state, rights, name, create))));
  }

  private static boolean isById(MetadataRequestTopic topic, short version) {
    return version >= FIRST_WITH_IDS && !topic.topicId().equals(Uuid.ZERO_UUID);
  }

  private MetadataResponseTopic withId(CatalogState state, Rights rights, Uuid id) {
    try {
      return describe(state, Brokers.topic(state, rights, id));
    } catch (Refusal refusal) {
      return new MetadataResponseTopic().setName(null).setTopicId(id).setErrorCode(refusal.code());
    }
  }

  private CompletionStage<MetadataResponseTopic> named(
      CatalogState state, Rights rights, String name, boolean create) {
    return Attempt.of(
        () -> {
          if (!create || state.topic(name).isPresent()) {
            return CompletableFuture.completedFuture(
                describe(state, Brokers.existingTopic(state, rights, name)));
          }
          rights.checkTopic(name);
          if (!rights.caller().mayHereOrOnCluster(CREATE, Resource.topic(name))) {
            throw new Refusal(
                Errors.TOPIC_AUTHORIZATION_FAILED,
                rights.caller().denial(CREATE, Resource.topic(name)));
          }
          Brokers.checkName(name);
          return catalog
              .createTopic(name, defaults.partitions(), Map.of())
              .handle(
                  (topic, failure) -> {
                    if (failure != null) {
                      throw Refusal.of(failure).as(Errors.LEADER_NOT_AVAILABLE);
                    }
                    return describe(brokers.state(), topic);
                  });
        },
        refusal -> new MetadataResponseTopic().setName(name).setErrorCode(refusal.code()));
  }

  private MetadataResponseTopic describe(CatalogState state, TopicInfo topic) {
    return new MetadataResponseTopic()
        .setName(topic.name())
        .setTopicId(Brokers.uuid(topic.id()))
        .setIsInternal(topic.internal())
        .setPartitions(
            IntStream.range(0, topic.partitions().size())
                .mapToObj(index -> describe(state, topic, index))
                .toList());
  }

  private MetadataResponsePartition describe(CatalogState state, TopicInfo topic, int index) {
    var info = topic.partitions().get(index);
    var leader = brokers.serving(state, info);
    return new MetadataResponsePartition()
        .setPartitionIndex(index)
        .setErrorCode((leader.isPresent() ? Errors.NONE : Errors.LEADER_NOT_AVAILABLE).code())
        .setLeaderId(leader.map(Broker::id).orElse(-1))
        .setLeaderEpoch(info.leaderEpoch())
        .setReplicaNodes(info.replicas())
        .setIsrNodes(info.inSync())
        .setOfflineReplicas(
            info.replicas().stream()
                .filter(id -> state.node(id).filter(NodeInfo::up).isEmpty())
                .toList());
  }

  private MetadataResponseData withBrokers(List<MetadataResponseTopic> topics) {
    var state = brokers.state();
    var reply =
        new MetadataResponseData()
            .setClusterId(Brokers.uuid(state.clusterId()).toString())
            .setControllerId(brokers.selfId());
    reply.topics().addAll(topics);
    for (var broker : brokers.all(state)) {
      reply
          .brokers()
          .add(
              new MetadataResponseBroker()
                  .setNodeId(broker.id())
                  .setHost(broker.host())
                  .setPort(broker.port())
                  .setRack(broker.rack()));
    }
    return reply;
  }

  private CompletionStage<DescribeClusterResponseData> describeCluster(
      CatalogState state, Request<DescribeClusterRequestData> request) {
    if (request.body().endpointType() != BROKER_ENDPOINTS) {
      throw new Refusal(
          Errors.MISMATCHED_ENDPOINT_TYPE,
          "Suvanto has no separate controllers. Use bootstrap.servers.");
    }
    var reply =
        new DescribeClusterResponseData()
            .setClusterId(Brokers.uuid(state.clusterId()).toString())
            .setControllerId(brokers.selfId());
    for (var broker : brokers.all(state)) {
      reply
          .brokers()
          .add(
              new DescribeClusterBroker()
                  .setBrokerId(broker.id())
                  .setHost(broker.host())
                  .setPort(broker.port())
                  .setRack(broker.rack()));
    }
    if (request.body().includeClusterAuthorizedOperations()) {
      reply.setClusterAuthorizedOperations(request.rights().operationsOn(Resource.CLUSTER));
    }
    return CompletableFuture.completedFuture(reply);
  }
}
