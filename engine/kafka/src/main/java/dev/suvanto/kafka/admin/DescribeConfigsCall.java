package dev.suvanto.kafka.admin;

import static dev.suvanto.access.Operation.DESCRIBE_CONFIGS;

import dev.suvanto.access.Resource;
import dev.suvanto.actors.catalog.CatalogState;
import dev.suvanto.actors.catalog.TopicSettings;
import dev.suvanto.codec.binary.ShapeTransfer;
import dev.suvanto.kafka.admin.TopicConfigs.Entry;
import dev.suvanto.kafka.call.Call;
import dev.suvanto.kafka.call.Need;
import dev.suvanto.kafka.call.Refusal;
import dev.suvanto.kafka.call.Request;
import dev.suvanto.kafka.call.Rights;
import dev.suvanto.kafka.cluster.Brokers;
import dev.suvanto.kafka.cluster.TopicDefaults;
import dev.suvanto.kafka.connection.Limits;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResourceResult;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResult;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsSynonym;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;

/** DescribeConfigs, for topics, and for the few configs of a broker that clients go by. */
public final class DescribeConfigsCall {
  private final Brokers brokers;
  private final TopicDefaults defaults;
  private final Limits limits;

  public DescribeConfigsCall(Brokers brokers, TopicDefaults defaults, Limits limits) {
    this.brokers = brokers;
    this.defaults = defaults;
    this.limits = limits;
  }

  public Call<?> row() {
    return Call.of(
        ApiKeys.DESCRIBE_CONFIGS,
        DescribeConfigsRequestData.class,
        1,
        4,
        brokers.withFreshState(this::describe),
        Need.eachTopic(DESCRIBE_CONFIGS),
        Need.each(DESCRIBE_CONFIGS, Resource.Kind.CLUSTER));
  }

  private CompletionStage<DescribeConfigsResponseData> describe(
      CatalogState state, Request<DescribeConfigsRequestData> request) {
    var reply = new DescribeConfigsResponseData();
    long shapes = 0;
    // What is asked twice is answered once, so a small request cannot make a huge reply.
    for (var resource : new LinkedHashSet<>(request.body().resources())) {
      var answer =
          new DescribeConfigsResult()
              .setResourceType(resource.resourceType())
              .setResourceName(resource.resourceName());
      var keys = resource.configurationKeys();
      try {
        if (ShapeTransfer.wanted(resource.resourceName()).isPresent()
            && ++shapes > ShapeTransfer.MAX_ASKED) {
          throw new Refusal(
              Errors.INVALID_REQUEST,
              "A request may ask for " + ShapeTransfer.MAX_ASKED + " shapes.");
        }
        answer.setConfigs(
            entries(state, request.rights(), resource).stream()
                .filter(entry -> keys == null || keys.isEmpty() || keys.contains(entry.name()))
                .map(entry -> result(entry, request.body().includeSynonyms()))
                .toList());
      } catch (Refusal refusal) {
        answer.setErrorCode(refusal.code()).setErrorMessage(refusal.reason());
      }
      reply.results().add(answer);
    }
    return CompletableFuture.completedFuture(reply);
  }

  private List<Entry> entries(CatalogState state, Rights rights, DescribeConfigsResource resource) {
    var name = resource.resourceName();
    return switch (ConfigResource.Type.forId(resource.resourceType())) {
      case TOPIC ->
          ShapeTransfer.wanted(name)
              .map(wanted -> ofShape(state, rights, wanted))
              .orElseGet(() -> TopicConfigs.describe(Brokers.existingTopic(state, rights, name)));
      case BROKER -> {
        rights.check(Resource.CLUSTER);
        // An empty name asks what has been changed for all brokers while they ran.
        yield name.isEmpty() ? List.of() : ofBroker(name);
      }
      default -> throw new Refusal(Errors.INVALID_REQUEST, "Only topics and brokers have configs.");
    };
  }

  /** A mirror asks this way. An unknown shape has no entries. */
  private static List<Entry> ofShape(
      CatalogState state, Rights rights, ShapeTransfer.Wanted wanted) {
    Brokers.existingTopic(state, rights, wanted.topic());
    return state.shape(wanted.hash()).map(ShapeTransfer::split).orElse(Map.of()).entrySet().stream()
        .map(part -> new Entry(part.getKey(), part.getValue(), ConfigSource.DEFAULT_CONFIG, true))
        .toList();
  }

  private List<Entry> ofBroker(String id) {
    if (!id.equals(Integer.toString(brokers.selfId()))) {
      throw new Refusal(
          Errors.INVALID_REQUEST, "This is node " + brokers.selfId() + ". Ask each about itself.");
    }
    var topic = TopicSettings.of(Map.of());
    var values = new TreeMap<String, Object>();
    values.put("auto.create.topics.enable", defaults.autoCreate());
    values.put("broker.id", id);
    values.put("connections.max.idle.ms", TimeUnit.NANOSECONDS.toMillis(limits.idleNanos()));
    values.put("delete.topic.enable", true);
    values.put("fetch.max.bytes", limits.maxFetchBytes());
    values.put("log.cleanup.policy", "delete");
    values.put("log.retention.bytes", topic.retentionBytes());
    values.put("log.retention.ms", topic.retentionMs());
    values.put("log.segment.bytes", topic.segmentBytes());
    values.put("max.connections", limits.maxConnections());
    values.put("message.max.bytes", topic.maxMessageBytes());
    values.put("node.id", id);
    values.put("num.partitions", defaults.partitions());
    values.put("socket.request.max.bytes", limits.maxRequestBytes());
    return values.entrySet().stream()
        .map(
            value ->
                new Entry(
                    value.getKey(),
                    value.getValue().toString(),
                    ConfigSource.STATIC_BROKER_CONFIG,
                    true))
        .toList();
  }

  private static DescribeConfigsResourceResult result(Entry entry, boolean withSynonyms) {
    var itself =
        new DescribeConfigsSynonym()
            .setName(entry.name())
            .setValue(entry.value())
            .setSource(entry.source().id());
    return new DescribeConfigsResourceResult()
        .setName(entry.name())
        .setValue(entry.value())
        .setReadOnly(entry.readOnly())
        .setConfigSource(entry.source().id())
        .setSynonyms(withSynonyms ? List.of(itself) : List.of())
        .setDocumentation(null);
  }
}
