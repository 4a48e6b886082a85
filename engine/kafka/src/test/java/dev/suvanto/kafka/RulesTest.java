package dev.suvanto.kafka;

import static dev.suvanto.access.Operation.ALL;
import static dev.suvanto.access.Operation.ALTER;
import static dev.suvanto.access.Operation.CREATE;
import static dev.suvanto.access.Operation.DELETE;
import static dev.suvanto.access.Operation.READ;
import static dev.suvanto.access.Operation.WRITE;
import static dev.suvanto.kafka.Served.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.suvanto.access.Resource;
import dev.suvanto.access.Rule;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicCollection;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AccessControlEntryFilter;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicIdException;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourcePatternFilter;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Rules as Kafka's own client manages and meets them. */
class RulesTest {
  @AutoClose
  private final Served served = new Served(Guarded.ON, "suvanto.kafka.auto-create-topics = on");

  @AutoClose private final Admin root = signedIn("root");
  @AutoClose private final Admin ann = signedIn("ann");

  private Admin signedIn(String user) {
    Guarded.addUser(served, user);
    return Admin.create(served.config(Guarded.as(user)));
  }

  private static AclBinding binding(
      ResourceType type, String name, PatternType pattern, String principal, String host) {
    return new AclBinding(
        new ResourcePattern(type, name, pattern),
        new AccessControlEntry(principal, host, AclOperation.READ, AclPermissionType.ALLOW));
  }

  @Test
  void rulesAreAddedFoundAndDeletedByKafkasFilters() throws Exception {
    var literal = binding(ResourceType.TOPIC, "orders", PatternType.LITERAL, "User:ann", "*");
    var prefixed =
        binding(ResourceType.TOPIC, "ord", PatternType.PREFIXED, "User:bob", "127.0.0.1");
    var wildcard = binding(ResourceType.TOPIC, "*", PatternType.LITERAL, "User:*", "*");
    var respelled =
        binding(ResourceType.GROUP, "orders", PatternType.LITERAL, "User:CN=a, O=b", "::1");
    var unfit =
        List.of(
            binding(ResourceType.USER, "u", PatternType.LITERAL, "User:ann", "*"),
            binding(ResourceType.TOPIC, "t", PatternType.LITERAL, "ann", "*"),
            binding(ResourceType.TOPIC, "t", PatternType.LITERAL, "User:ann", "no address"));
    var results =
        root.createAcls(
                Stream.concat(Stream.of(literal, prefixed, wildcard, respelled), unfit.stream())
                    .toList())
            .values();
    for (var each : unfit) {
      assertThatThrownBy(results.get(each)::get).hasCauseInstanceOf(InvalidRequestException.class);
    }
    var onOrders =
        new AclBindingFilter(
            new ResourcePatternFilter(ResourceType.TOPIC, "orders", PatternType.MATCH),
            AccessControlEntryFilter.ANY);

    assertThat(root.describeAcls(onOrders).values().get())
        .containsExactlyInAnyOrder(literal, prefixed, wildcard);
    assertThat(root.describeAcls(literal.toFilter()).values().get()).containsExactly(literal);
    assertThat(
            root.deleteAcls(List.of(respelled.toFilter(), wildcard.toFilter(), literal.toFilter()))
                .all()
                .get())
        .hasSize(3);
    assertThat(await(served.engine().admin().access().listRules()))
        .containsExactly(
            Rule.allow("bob", READ, Resource.topic("ord")).asPrefix().from("127.0.0.1"));
  }

  @Test
  void listsAndDescriptionsShowOnlyWhatTheCallerMaySee() throws Exception {
    var mine = new TopicPartition("mine", 0);
    var offsets =
        Map.of(
            mine,
            new OffsetAndMetadata(0),
            new TopicPartition("hidden", 0),
            new OffsetAndMetadata(0));
    offsets.keySet().forEach(partition -> served.ensure(partition.topic()));
    root.alterConsumerGroupOffsets("mine", offsets).all().get();
    root.alterConsumerGroupOffsets("hidden", offsets).all().get();
    Guarded.add(
        served,
        Rule.allow("ann", READ, Resource.topic("mine")),
        Rule.allow("ann", READ, Resource.group("mine")));
    var hiddenId =
        root.describeTopics(List.of("hidden")).allTopicNames().get().get("hidden").topicId();
    var byId = TopicCollection.ofTopicIds(List.of(hiddenId));
    var withOperations = new DescribeClusterOptions().includeAuthorizedOperations(true);

    assertThat(ann.listTopics().names().get()).containsExactly("mine");
    assertThat(ann.listGroups().all().get())
        .extracting(GroupListing::groupId)
        .containsExactly("mine");
    assertThat(ann.listConsumerGroupOffsets("mine").partitionsToOffsetAndMetadata().get())
        .containsOnlyKeys(mine);
    // This is what Kafka's client makes of a refusal that has no name.
    assertThatThrownBy(ann.describeTopics(byId).allTopicIds()::get)
        .hasCauseInstanceOf(UnknownTopicIdException.class)
        .hasMessageNotContaining("hidden");
    assertThatThrownBy(ann.deleteTopics(byId).all()::get)
        .hasCauseInstanceOf(TopicAuthorizationException.class)
        .hasMessageNotContaining("hidden");
    assertThat(
            ann.describeTopics(
                    List.of("mine"), new DescribeTopicsOptions().includeAuthorizedOperations(true))
                .allTopicNames()
                .get()
                .get("mine")
                .authorizedOperations())
        .containsOnly(AclOperation.READ, AclOperation.DESCRIBE);
    assertThat(
            ann.describeConsumerGroups(
                    List.of("mine"),
                    new DescribeConsumerGroupsOptions().includeAuthorizedOperations(true))
                .all()
                .get()
                .get("mine")
                .authorizedOperations())
        .containsOnly(AclOperation.READ, AclOperation.DESCRIBE);
    assertThat(ann.describeCluster(withOperations).authorizedOperations().get()).isEmpty();

    Guarded.add(served, Rule.allow("ann", ALTER, Resource.CLUSTER));
    assertThat(ann.listGroups().all().get()).hasSize(2);
    assertThat(ann.describeCluster(withOperations).authorizedOperations().get())
        .containsOnly(AclOperation.ALTER, AclOperation.DESCRIBE);
  }

  @Test
  void aBanOnATopicBeatsARightOnTheCluster() throws Exception {
    served.ensure("kept");
    served.ensure("spare");
    Guarded.add(
        served,
        Rule.allow("ann", ALL, Resource.CLUSTER),
        Rule.deny("ann", ALL, Resource.topic("kept")).asPrefix());

    ann.deleteTopics(List.of("spare")).all().get();
    assertThatThrownBy(ann.deleteTopics(List.of("kept")).all()::get)
        .hasCauseInstanceOf(TopicAuthorizationException.class);
    assertThatThrownBy(ann.createTopics(List.of(new NewTopic("kept2", 1, (short) 1))).all()::get)
        .hasCauseInstanceOf(TopicAuthorizationException.class);
    assertThat(root.listTopics().names().get()).containsExactly("kept");
  }

  @Test
  void aBanHoldsWhereAllElseIsAllowedByDefault() throws Exception {
    try (var open = new Served()) {
      open.ensure("kept");
      Guarded.add(open, Rule.deny(Rule.ANY, DELETE, Resource.topic("kept")));

      assertThatThrownBy(open.admin().deleteTopics(List.of("kept")).all()::get)
          .hasCauseInstanceOf(TopicAuthorizationException.class);
    }
  }

  @Test
  void creatingNeedsTheRightOnTheTopicOrTheCluster() throws Exception {
    Guarded.add(served, Rule.allow("ann", WRITE, Resource.topic("new")));
    var record = new ProducerRecord<String, String>("new", "v");
    assertThatThrownBy(served.producer(Guarded.as("ann")).send(record)::get)
        .hasCauseInstanceOf(TopicAuthorizationException.class);
    assertThat(root.listTopics().names().get()).isEmpty();

    Guarded.add(served, Rule.allow("ann", CREATE, Resource.CLUSTER));
    assertThat(served.producer(Guarded.as("ann")).send(record).get().offset()).isZero();
    var created = ann.createTopics(List.of(new NewTopic("blind", 1, (short) 1)));
    created.all().get();
    assertThatThrownBy(created.config("blind")::get)
        .hasCauseInstanceOf(TopicAuthorizationException.class);
  }
}
