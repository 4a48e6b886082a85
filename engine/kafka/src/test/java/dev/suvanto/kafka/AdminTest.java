package dev.suvanto.kafka;

import static dev.suvanto.kafka.Served.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.engine.Engine;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.AlterConfigOp.OpType;
import org.apache.kafka.clients.admin.AlterConfigsOptions;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreatePartitionsOptions;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicCollection;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterConfigsRequestData.AlterConfigsResource;
import org.apache.kafka.common.message.AlterConfigsRequestData.AlterableConfig;
import org.apache.kafka.common.message.AlterConfigsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class AdminTest {
  private static final Served SERVED = new Served();

  @AfterAll
  static void close() throws Exception {
    SERVED.close();
  }

  private static Errors outcome(KafkaFuture<?> result) {
    return await(
        result
            .toCompletionStage()
            .handle(
                (done, failure) -> failure == null ? Errors.NONE : Errors.forException(failure)));
  }

  private static Errors create(NewTopic topic) {
    return outcome(SERVED.admin().createTopics(List.of(topic)).all());
  }

  private static NewTopic with(String name, String value) {
    return new NewTopic("refused", 1, (short) 1).configs(Map.of(name, value));
  }

  private static ConfigResource topic(String name) {
    return new ConfigResource(ConfigResource.Type.TOPIC, name);
  }

  private static Errors alter(String topic, OpType operation, String name, String value) {
    var change = new AlterConfigOp(new ConfigEntry(name, value), operation);
    return outcome(
        SERVED.admin().incrementalAlterConfigs(Map.of(topic(topic), List.of(change))).all());
  }

  private static Config configs(ConfigResource resource) throws Exception {
    return SERVED.admin().describeConfigs(List.of(resource)).all().get().get(resource);
  }

  private static Map<String, String> stated(String topic) {
    var catalog = ((Engine) SERVED.engine()).context().node().catalog();
    return catalog.state().existingTopic(topic).settings().overrides();
  }

  @Test
  void aTopicIsCreatedGrownAndDeletedByNameOrId() throws Exception {
    var admin = SERVED.admin();
    var id = admin.createTopics(List.of(new NewTopic("life", 2, (short) 1))).topicId("life").get();
    admin.createPartitions(Map.of("life", NewPartitions.increaseTo(3))).all().get();

    var described =
        admin.describeTopics(TopicCollection.ofTopicIds(List.of(id))).allTopicIds().get().get(id);
    assertThat(described.name()).isEqualTo("life");
    assertThat(described.partitions())
        .hasSize(3)
        .allMatch(each -> each.isr().equals(List.of(each.leader())));
    assertThat(outcome(admin.createPartitions(Map.of("life", NewPartitions.increaseTo(3))).all()))
        .isEqualTo(Errors.INVALID_PARTITIONS);
    assertThat(create(new NewTopic("life", 2, (short) 1))).isEqualTo(Errors.TOPIC_ALREADY_EXISTS);

    admin.deleteTopics(TopicCollection.ofTopicIds(List.of(id))).all().get();
    assertThat(outcome(admin.deleteTopics(List.of("life")).all()))
        .isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
    assertThat(outcome(admin.deleteTopics(TopicCollection.ofTopicIds(List.of(id))).all()))
        .isEqualTo(Errors.UNKNOWN_TOPIC_ID);
  }

  @Test
  void eachFlawOfANewTopicHasItsOwnCode() throws Exception {
    assertThat(create(new NewTopic("a b", 1, (short) 1))).isEqualTo(Errors.INVALID_TOPIC_EXCEPTION);
    assertThat(create(new NewTopic("refused", 0, (short) 1))).isEqualTo(Errors.INVALID_PARTITIONS);
    assertThat(create(new NewTopic("refused", 10_001, (short) 1)))
        .isEqualTo(Errors.POLICY_VIOLATION);
    assertThat(create(new NewTopic("refused", 1, (short) 2)))
        .isEqualTo(Errors.INVALID_REPLICATION_FACTOR);
    assertThat(create(new NewTopic("refused", Map.of(0, List.of(1)))))
        .isEqualTo(Errors.INVALID_REPLICA_ASSIGNMENT);
    assertThat(create(with("retention.ms", "soon"))).isEqualTo(Errors.INVALID_CONFIG);
    assertThat(create(with("message.timestamp.type", "LogAppendTime")))
        .isEqualTo(Errors.INVALID_CONFIG);
    assertThatThrownBy(SERVED.admin().createTopics(List.of(with("retension.ms", "1"))).all()::get)
        .hasMessageContaining("Did you mean 'retention.ms'?");
    assertThat(SERVED.admin().listTopics().names().get()).doesNotContain("refused");
  }

  @Test
  void validatingChangesNothing() throws Exception {
    var admin = SERVED.admin();
    SERVED.create("kept", 1);
    var change = new AlterConfigOp(new ConfigEntry("retention.ms", "5"), OpType.SET);

    admin
        .createTopics(
            List.of(new NewTopic("rehearsed", 1, (short) 1)),
            new CreateTopicsOptions().validateOnly(true))
        .all()
        .get();
    admin
        .createPartitions(
            Map.of("kept", NewPartitions.increaseTo(2)),
            new CreatePartitionsOptions().validateOnly(true))
        .all()
        .get();
    admin
        .incrementalAlterConfigs(
            Map.of(topic("kept"), List.of(change)), new AlterConfigsOptions().validateOnly(true))
        .all()
        .get();

    assertThat(admin.listTopics().names().get()).doesNotContain("rehearsed");
    assertThat(admin.describeTopics(List.of("kept")).allTopicNames().get().get("kept").partitions())
        .hasSize(1);
    assertThat(stated("kept")).isEmpty();
  }

  @Test
  void kafkasConfigsBecomeSettings() throws Exception {
    SERVED.create(
        "mapped",
        1,
        "cleanup.policy",
        "compact",
        "retention.ms",
        "5",
        "message.timestamp.type",
        "CreateTime",
        "segment.index.bytes",
        "52428800",
        "compression.type",
        "producer",
        "durability",
        "memory");
    assertThat(stated("mapped"))
        .isEqualTo(
            Map.of(
                "cleanup.policy", "compact", "compression.type", "none", "durability", "memory"));

    assertThat(alter("mapped", OpType.SET, "flush.messages", "1")).isEqualTo(Errors.NONE);
    assertThat(alter("mapped", OpType.APPEND, "cleanup.policy", "delete")).isEqualTo(Errors.NONE);
    assertThat(alter("mapped", OpType.SET, "retention.ms", "9000")).isEqualTo(Errors.NONE);
    var configs = configs(topic("mapped"));
    assertThat(configs.get("durability").value()).isEqualTo("disk");
    assertThat(configs.get("cleanup.policy").value()).isEqualTo("compact,delete");
    assertThat(configs.get("retention.ms").source())
        .isEqualTo(ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG);
    assertThat(configs.get("min.insync.replicas").value()).isEqualTo("1");
    assertThat(configs.get("min.insync.replicas").isDefault()).isTrue();

    assertThat(alter("mapped", OpType.SUBTRACT, "cleanup.policy", "delete")).isEqualTo(Errors.NONE);
    assertThat(alter("mapped", OpType.DELETE, "compression.type", null)).isEqualTo(Errors.NONE);
    assertThat(stated("mapped"))
        .isEqualTo(Map.of("cleanup.policy", "compact", "durability", "disk"));
  }

  @Test
  void theOlderCallRestatesEveryConfigButLeavesDurabilityAlone() throws Exception {
    SERVED.create("restated", 1, "retention.ms", "9000", "durability", "memory");
    var resource =
        new AlterConfigsResource()
            .setResourceType(ConfigResource.Type.TOPIC.id())
            .setResourceName("restated");
    resource.configs().add(new AlterableConfig().setName("segment.ms").setValue("60000"));
    var request = new AlterConfigsRequestData();
    request.resources().add(resource);

    try (var client = new RawClient(SERVED.address())) {
      client.call(request, 2, new AlterConfigsResponseData());
    }

    assertThat(stated("restated")).isEqualTo(Map.of("segment.ms", "60000", "durability", "memory"));
  }

  @Test
  void aBrokersConfigsCanBeReadAndTheEnginesTopicsCannotBeChanged() throws Exception {
    assertThat(
            configs(new ConfigResource(ConfigResource.Type.BROKER, "1"))
                .get("auto.create.topics.enable")
                .value())
        .isEqualTo("false");
    assertThat(alter("__groups", OpType.SET, "retention.ms", "1"))
        .isEqualTo(Errors.INVALID_TOPIC_EXCEPTION);
    assertThat(outcome(SERVED.admin().deleteTopics(List.of("__groups")).all()))
        .isEqualTo(Errors.INVALID_TOPIC_EXCEPTION);
  }
}
