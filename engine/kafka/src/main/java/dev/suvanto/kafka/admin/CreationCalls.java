package dev.suvanto.kafka.admin;

import static dev.suvanto.access.Operation.ALTER;
import static dev.suvanto.access.Operation.CREATE;
import static dev.suvanto.access.Operation.DESCRIBE_CONFIGS;

import dev.suvanto.access.Resource;
import dev.suvanto.actors.catalog.Catalog;
import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.Rehearsal;
import dev.suvanto.actors.catalog.TopicInfo;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.kafka.call.Attempt;
import dev.suvanto.kafka.call.Call;
import dev.suvanto.kafka.call.Need;
import dev.suvanto.kafka.call.Refusal;
import dev.suvanto.kafka.call.Request;
import dev.suvanto.kafka.call.Rights;
import dev.suvanto.kafka.cluster.Brokers;
import dev.suvanto.kafka.cluster.TopicDefaults;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsTopic;
import org.apache.kafka.common.message.CreatePartitionsResponseData;
import org.apache.kafka.common.message.CreatePartitionsResponseData.CreatePartitionsTopicResult;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicConfigs;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** CreateTopics and CreatePartitions. */
public final class CreationCalls {
  private static final int BY_DEFAULT = -1;

  private final Catalog catalog;
  private final Brokers brokers;
  private final TopicDefaults defaults;

  public CreationCalls(Catalog catalog, Brokers brokers, TopicDefaults defaults) {
    this.catalog = catalog;
    this.brokers = brokers;
    this.defaults = defaults;
  }

  public List<Call<?>> rows() {
    return List.of(
        Call.of(
            ApiKeys.CREATE_TOPICS,
            CreateTopicsRequestData.class,
            2,
            7,
            brokers.withFreshState(this::createTopics),
            Need.eachOrCluster(CREATE, Resource.Kind.TOPIC)),
        Call.of(
            ApiKeys.CREATE_PARTITIONS,
            CreatePartitionsRequestData.class,
            0,
            3,
            brokers.withFreshState(this::createPartitions),
            Need.eachTopic(ALTER)));
  }

  private CompletionStage<CreateTopicsResponseData> createTopics(
      CatalogState state, Request<CreateTopicsRequestData> request) {
    var body = request.body();
    var repeated = Changes.repeated(body.topics().stream().map(CreatableTopic::name));
    var quota = new Quota();
    var reply = new CreateTopicsResponseData();
    var parts = new ArrayList<CompletionStage<CreatableTopicResult>>();
    for (var topic : body.topics()) {
      var answer = new CreatableTopicResult().setName(topic.name());
      if (reply.topics().find(topic.name()) == null) {
        reply.topics().add(answer);
      }
      parts.add(
          Attempt.of(
              () -> {
                Changes.checkOnce(topic.name(), repeated);
                request.rights().checkTopic(topic.name());
                return create(state, topic, body.validateOnly(), quota)
                    .thenApply(
                        made -> describe(answer, made, request.rights(), body.validateOnly()));
              },
              refusal -> answer.setErrorCode(refusal.code()).setErrorMessage(refusal.reason())));
    }
    return Results.all(parts.stream()).thenApply(all -> reply);
  }

  private CompletionStage<TopicInfo> create(
      CatalogState state, CreatableTopic topic, boolean validateOnly, Quota quota) {
    var name = topic.name();
    Brokers.checkName(name);
    var rehearsal = new Rehearsal(state);
    Changes.check(() -> rehearsal.createTopic(name, 1, Map.of()), Errors.INVALID_PARTITIONS);
    checkNoAssignment(topic.assignments().isEmpty());
    var settings = settings(state, topic);
    Changes.check(() -> rehearsal.createTopic(name, 1, settings), Errors.INVALID_CONFIG);
    int count = topic.numPartitions() == BY_DEFAULT ? defaults.partitions() : topic.numPartitions();
    quota.take(count);
    return Changes.make(
        validateOnly,
        () -> rehearsal.createTopic(name, count, settings),
        () -> catalog.createTopic(name, count, settings),
        Errors.INVALID_PARTITIONS);
  }

  private static Map<String, String> settings(CatalogState state, CreatableTopic topic) {
    var settings = new HashMap<String, String>();
    topic.configs().forEach(config -> TopicConfigs.set(settings, config.name(), config.value()));
    int replicas = topic.replicationFactor();
    int nodes = state.storageNodes().size();
    if (replicas != BY_DEFAULT) {
      if (replicas < 1 || replicas > nodes) {
        throw new Refusal(
            Errors.INVALID_REPLICATION_FACTOR,
            "Topic '%s' cannot have %s replicas. Ask for 1 to %s, which is the count of nodes, or for -1 to have it grow with the cluster."
                .formatted(topic.name(), replicas, nodes));
      }
      settings.put(TopicConfigs.REPLICAS, Integer.toString(replicas));
    }
    TopicConfigs.idleRetention(settings).forEach(settings::remove);
    return settings;
  }

  private static CreatableTopicResult describe(
      CreatableTopicResult answer, TopicInfo topic, Rights rights, boolean rehearsed) {
    answer.setErrorMessage(null).setTopicId(rehearsed ? Uuid.ZERO_UUID : Brokers.uuid(topic.id()));
    if (!rights.caller().may(DESCRIBE_CONFIGS, Resource.topic(topic.name()))) {
      return answer.setTopicConfigErrorCode(Errors.TOPIC_AUTHORIZATION_FAILED.code());
    }
    return answer
        .setNumPartitions(topic.partitions().size())
        .setReplicationFactor((short) topic.partitions().get(0).replicas().size())
        .setConfigs(
            TopicConfigs.describe(topic).stream()
                .map(
                    entry ->
                        new CreatableTopicConfigs()
                            .setName(entry.name())
                            .setValue(entry.value())
                            .setReadOnly(entry.readOnly())
                            .setConfigSource(entry.source().id()))
                .toList());
  }

  private CompletionStage<CreatePartitionsResponseData> createPartitions(
      CatalogState state, Request<CreatePartitionsRequestData> request) {
    var body = request.body();
    var repeated = Changes.repeated(body.topics().stream().map(CreatePartitionsTopic::name));
    var quota = new Quota();
    var parts = new ArrayList<CompletionStage<CreatePartitionsTopicResult>>();
    for (var topic : body.topics()) {
      var answer = new CreatePartitionsTopicResult().setName(topic.name());
      parts.add(
          Attempt.of(
              () -> {
                Changes.checkOnce(topic.name(), repeated);
                return grow(state, request.rights(), topic, body.validateOnly(), quota)
                    .thenApply(grown -> answer);
              },
              refusal -> answer.setErrorCode(refusal.code()).setErrorMessage(refusal.reason())));
    }
    return Results.all(parts.stream()).thenApply(new CreatePartitionsResponseData()::setResults);
  }

  /** Kafka's clients expect keys to move, so the change is forced. */
  private CompletionStage<TopicInfo> grow(
      CatalogState state,
      Rights rights,
      CreatePartitionsTopic topic,
      boolean validateOnly,
      Quota quota) {
    int present = Brokers.writable(Brokers.topic(state, rights, topic.name())).partitions().size();
    if (topic.count() <= present) {
      throw new Refusal(
          Errors.INVALID_PARTITIONS,
          "Topic '%s' has %s partitions, and can only be given more."
              .formatted(topic.name(), present));
    }
    checkNoAssignment(topic.assignments() == null || topic.assignments().isEmpty());
    quota.take(topic.count() - present);
    return Changes.make(
        validateOnly,
        () -> new Rehearsal(state).addPartitions(topic.name(), topic.count(), true),
        () -> catalog.addPartitions(topic.name(), topic.count(), true),
        Errors.INVALID_PARTITIONS);
  }

  private static void checkNoAssignment(boolean none) {
    if (!none) {
      throw new Refusal(
          Errors.INVALID_REPLICA_ASSIGNMENT,
          "Suvanto places replicas itself, and keeps them balanced. Give counts instead of nodes.");
    }
  }

  /** The partitions that one request may still add, since each is work however few bytes ask. */
  private static final class Quota {
    private static final int MOST = 10_000;

    private int left = MOST;

    void take(int partitions) {
      if (partitions > left) {
        throw new Refusal(
            Errors.POLICY_VIOLATION,
            "One request may add " + MOST + " partitions in all. Ask for fewer at a time.");
      }
      left -= Math.max(partitions, 0);
    }
  }
}
