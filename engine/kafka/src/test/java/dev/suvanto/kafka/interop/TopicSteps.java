package dev.suvanto.kafka.interop;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsResponseData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.DeleteRecordsRequestData;
import org.apache.kafka.common.message.DeleteRecordsResponseData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;

/** The steps of a {@link Script} that administer topics. */
record TopicSteps(Script script) {
  private static final byte TOPIC = ConfigResource.Type.TOPIC.id();
  private static final int TIMEOUT_MS = 30_000;

  void begin() {
    create(script.named("log"), 2, 1, Map.entry("max.message.bytes", "2000"));
    create(script.named("table"), 2, -1, Map.entry("cleanup.policy", "compact"));
  }

  /** With at most one flaw, since which of several is reported is no part of the protocol. */
  void create() {
    var name = script.named("late");
    var sound = Map.entry("retention.ms", "-1");
    switch (script.random.nextInt(7)) {
      case 0 -> create(script.named("a b"), 1, 1, sound);
      case 1 -> create(script.named("absent"), 0, 1, sound);
      case 2 -> create(script.named("absent"), 1, script.pick(List.of(0, 2)), sound);
      case 3 -> create(script.named("absent"), 1, 1, Map.entry("retention.ms", "long"));
      case 4 -> create(script.named("absent"), 1, 1, Map.entry("colour", "red"));
      default -> create(name, script.pick(List.of(-1, 2)), 1, sound);
    }
  }

  private void create(String name, int partitions, int replicas, Map.Entry<String, String> config) {
    var topic =
        new CreateTopicsRequestData.CreatableTopic()
            .setName(name)
            .setNumPartitions(partitions)
            .setReplicationFactor((short) replicas);
    topic
        .configs()
        .add(
            new CreateTopicsRequestData.CreatableTopicConfig()
                .setName(config.getKey())
                .setValue(config.getValue()));
    var request = new CreateTopicsRequestData().setTimeoutMs(TIMEOUT_MS);
    request.topics().add(topic);
    var answer = script.broker.ask(request, 7, CreateTopicsResponseData.class).topics().find(name);
    changed(
        "create " + topic, answer.errorCode(), answer.numPartitions(), answer.replicationFactor());
  }

  void grow() {
    var topic =
        new CreatePartitionsRequestData.CreatePartitionsTopic()
            .setName(script.topic())
            .setCount(script.random.nextInt(4))
            .setAssignments(null);
    var request =
        new CreatePartitionsRequestData().setTimeoutMs(TIMEOUT_MS).setValidateOnly(script.oneIn(2));
    request.topics().add(topic);
    changed(
        "grow " + request,
        script
            .broker
            .ask(request, 3, CreatePartitionsResponseData.class)
            .results()
            .get(0)
            .errorCode());
  }

  void configure() {
    var name =
        script.pick(List.of("max.message.bytes", "min.compaction.lag.ms", "delete.retention.ms"));
    var change =
        new IncrementalAlterConfigsRequestData.AlterableConfig()
            .setName(name)
            .setConfigOperation((byte) script.random.nextInt(3))
            .setValue(script.pick(List.of("1000", "5000", "-7", "many")));
    var resource =
        new IncrementalAlterConfigsRequestData.AlterConfigsResource()
            .setResourceType(TOPIC)
            .setResourceName(script.named("log"));
    resource.configs().add(change);
    var request = new IncrementalAlterConfigsRequestData();
    request.resources().add(resource);
    changed(
        "alter " + resource,
        script
            .broker
            .ask(request, 1, IncrementalAlterConfigsResponseData.class)
            .responses()
            .get(0)
            .errorCode());
  }

  void describe() {
    var name = script.oneIn(6) ? script.named("a b") : script.topic();
    var metadata =
        new MetadataRequestData()
            .setTopics(List.of(new MetadataRequestData.MetadataRequestTopic().setName(name)));
    var topic =
        script
            .broker
            .ask(metadata, script.random.nextInt(1, 13), MetadataResponseData.class)
            .topics()
            .find(name);
    script.note(
        "metadata " + name,
        topic.errorCode(),
        topic.partitions().stream().map(each -> each.leaderId() + "/" + each.isrNodes()).toList());
    var resource =
        new DescribeConfigsRequestData.DescribeConfigsResource()
            .setResourceType(TOPIC)
            .setResourceName(name)
            .setConfigurationKeys(null);
    var configs =
        script
            .broker
            .ask(
                new DescribeConfigsRequestData().setResources(List.of(resource)),
                4,
                DescribeConfigsResponseData.class)
            .results()
            .get(0);
    script.note(
        "configs " + name,
        configs.errorCode(),
        configs.configs().stream()
            .filter(each -> each.configSource() == 1)
            .map(each -> each.name() + "=" + each.value())
            .sorted()
            .toList());
  }

  /**
   * From a partition that no transaction writes to, as Kafka alone deletes an open one's records.
   */
  void deleteRecords() {
    var partition =
        new DeleteRecordsRequestData.DeleteRecordsPartition()
            .setPartitionIndex(0)
            .setOffset(script.random.nextInt(-2, 12));
    var topic =
        new DeleteRecordsRequestData.DeleteRecordsTopic()
            .setName(script.topic())
            .setPartitions(List.of(partition));
    var request = new DeleteRecordsRequestData().setTopics(List.of(topic)).setTimeoutMs(TIMEOUT_MS);
    var answer =
        script
            .broker
            .ask(request, 2, DeleteRecordsResponseData.class)
            .topics()
            .find(topic.name())
            .partitions()
            .find(0);
    script.note("delete " + topic, answer.errorCode(), answer.lowWatermark());
  }

  void finish() {
    for (var name : List.of("log", "table", "late", "absent")) {
      var request =
          new DeleteTopicsRequestData()
              .setTopicNames(List.of(script.named(name)))
              .setTimeoutMs(TIMEOUT_MS);
      changed(
          "delete " + name,
          script
              .broker
              .ask(request, 5, DeleteTopicsResponseData.class)
              .responses()
              .iterator()
              .next()
              .errorCode());
    }
  }

  private void changed(String step, short errorCode, Object... results) {
    if (script.note(step, errorCode, results)) {
      script.broker.awaitChanges();
    }
  }
}
