package dev.suvanto.kafka;

import static dev.suvanto.access.Operation.ALTER;
import static dev.suvanto.access.Operation.ALTER_CONFIGS;
import static dev.suvanto.access.Operation.CREATE;
import static dev.suvanto.access.Operation.DELETE;
import static dev.suvanto.access.Operation.DESCRIBE;
import static dev.suvanto.access.Operation.DESCRIBE_CONFIGS;
import static dev.suvanto.access.Operation.IDEMPOTENT_WRITE;
import static dev.suvanto.access.Operation.READ;
import static dev.suvanto.access.Operation.WRITE;
import static dev.suvanto.kafka.Served.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.suvanto.access.Operation;
import dev.suvanto.access.Resource;
import dev.suvanto.access.Rule;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every version of every call as allowed, denied and unauthenticated. */
class EveryCallAccessTest {
  private static final String NAME = "subject";
  private static final String USER = "ann";
  private static final Resource TOPIC = Resource.topic(NAME);
  private static final Resource GROUP = Resource.group(NAME);
  private static final Resource ID = Resource.transactionalId(NAME);
  private static final Set<ApiKeys> OPEN =
      Set.of(ApiKeys.API_VERSIONS, ApiKeys.SASL_HANDSHAKE, ApiKeys.SASL_AUTHENTICATE);
  private static final Map<ApiKeys, List<Rule>> NEEDS = new EnumMap<>(ApiKeys.class);

  static {
    needs(ApiKeys.PRODUCE, may(WRITE, ID), may(WRITE, TOPIC));
    needs(ApiKeys.FETCH, may(READ, TOPIC));
    needs(ApiKeys.LIST_OFFSETS, may(DESCRIBE, TOPIC));
    needs(ApiKeys.OFFSET_FOR_LEADER_EPOCH, may(DESCRIBE, TOPIC));
    needs(ApiKeys.METADATA, may(DESCRIBE, TOPIC));
    needs(ApiKeys.DESCRIBE_CLUSTER);
    needs(ApiKeys.CREATE_TOPICS, may(CREATE, TOPIC));
    needs(ApiKeys.CREATE_PARTITIONS, may(ALTER, TOPIC));
    needs(ApiKeys.DELETE_TOPICS, may(DELETE, TOPIC));
    needs(ApiKeys.DELETE_RECORDS, may(DELETE, TOPIC));
    needs(ApiKeys.DESCRIBE_CONFIGS, may(DESCRIBE_CONFIGS, TOPIC));
    needs(ApiKeys.ALTER_CONFIGS, may(ALTER_CONFIGS, TOPIC));
    needs(ApiKeys.INCREMENTAL_ALTER_CONFIGS, may(ALTER_CONFIGS, TOPIC));
    needs(ApiKeys.INIT_PRODUCER_ID, may(WRITE, ID));
    needs(ApiKeys.ADD_PARTITIONS_TO_TXN, may(WRITE, ID), may(WRITE, TOPIC));
    needs(ApiKeys.ADD_OFFSETS_TO_TXN, may(WRITE, ID), may(READ, GROUP));
    needs(ApiKeys.END_TXN, may(WRITE, ID));
    needs(ApiKeys.TXN_OFFSET_COMMIT, may(WRITE, ID), may(READ, GROUP), may(READ, TOPIC));
    needs(ApiKeys.FIND_COORDINATOR, may(DESCRIBE, GROUP));
    needs(ApiKeys.JOIN_GROUP, may(READ, GROUP));
    needs(ApiKeys.SYNC_GROUP, may(READ, GROUP));
    needs(ApiKeys.HEARTBEAT, may(READ, GROUP));
    needs(ApiKeys.LEAVE_GROUP, may(READ, GROUP));
    needs(ApiKeys.OFFSET_COMMIT, may(READ, GROUP), may(READ, TOPIC));
    needs(ApiKeys.OFFSET_FETCH, may(DESCRIBE, GROUP), may(DESCRIBE, TOPIC));
    needs(ApiKeys.OFFSET_DELETE, may(DELETE, GROUP), may(READ, TOPIC));
    needs(ApiKeys.DESCRIBE_GROUPS, may(DESCRIBE, GROUP));
    needs(ApiKeys.LIST_GROUPS);
    needs(ApiKeys.DELETE_GROUPS, may(DELETE, GROUP));
    needs(ApiKeys.DESCRIBE_ACLS, may(DESCRIBE, Resource.CLUSTER));
    needs(ApiKeys.CREATE_ACLS, may(ALTER, Resource.CLUSTER));
    needs(ApiKeys.DELETE_ACLS, may(ALTER, Resource.CLUSTER));
  }

  @AutoClose
  private static final Served SERVED = new Served(Guarded.ON, "suvanto.access.insecure = on");

  private static void needs(ApiKeys key, Rule... rules) {
    NEEDS.put(key, List.of(rules));
  }

  private static Rule may(Operation operation, Resource resource) {
    return Rule.allow(USER, operation, resource);
  }

  @BeforeAll
  static void addUsers() {
    Guarded.addUser(SERVED, USER);
    Guarded.addUser(SERVED, "root");
  }

  static List<ApiVersion> calls() throws IOException {
    try (var client = new RawClient(SERVED.address())) {
      return client
          .call(new ApiVersionsRequestData(), 0, new ApiVersionsResponseData())
          .apiKeys()
          .stream()
          .filter(call -> !OPEN.contains(ApiKeys.forId(call.apiKey())))
          .toList();
    }
  }

  private static int[] versions(ApiVersion call) {
    return IntStream.rangeClosed(
            Math.max(call.minVersion(), ApiKeys.forId(call.apiKey()).oldestVersion()),
            call.maxVersion())
        .toArray();
  }

  private static void holdOnly(List<Rule> rules) {
    var access = SERVED.engine().admin().access();
    await(access.removeRules(await(access.listRules())));
    await(access.addRules(rules));
  }

  /** The codes of all the refusals by access control, anywhere in a reply. */
  private static Set<Errors> denials(RawClient client, ApiMessage request, int version)
      throws IOException {
    var reply =
        client.call(request, version, ApiKeys.forId(request.apiKey()).messageType.newResponse());
    var codes =
        Pattern.compile("[eE]rrorCode=(-?\\d+)")
            .matcher(reply.toString().replace("topicConfigErrorCode", ""))
            .results()
            .map(code -> Errors.forCode(Short.parseShort(code.group(1))))
            .toList();
    assertThat(codes).doesNotContain(Errors.UNKNOWN_SERVER_ERROR);
    return codes.stream()
        .filter(error -> error.name().endsWith("AUTHORIZATION_FAILED"))
        .collect(Collectors.toSet());
  }

  @Test
  void theTableHasEveryCall() throws IOException {
    assertThat(calls())
        .extracting(call -> ApiKeys.forId(call.apiKey()))
        .containsExactlyInAnyOrderElementsOf(NEEDS.keySet());
  }

  @ParameterizedTest
  @MethodSource("calls")
  void aStrangerLosesItsConnection(ApiVersion call) throws IOException {
    try (var client = new RawClient(SERVED.address())) {
      client.send(
          Specimens.of(ApiKeys.forId(call.apiKey()), call.maxVersion(), NAME), call.maxVersion());
      assertThat(client.isAnswered()).isFalse();
    }
  }

  @ParameterizedTest
  @MethodSource("calls")
  void whatACallNeedsIsEnough(ApiVersion call) throws IOException {
    var key = ApiKeys.forId(call.apiKey());
    holdOnly(NEEDS.get(key));
    try (var client = Guarded.signIn(SERVED, USER)) {
      for (int version : versions(call)) {
        SERVED.ensure(NAME);
        assertThat(denials(client, Specimens.of(key, version, NAME), version))
            .as("%s %s", key, version)
            .isEmpty();
      }
    }
  }

  /**
   * The caller has every right but one, and a topic that exists is refused like one that does not.
   */
  @ParameterizedTest
  @MethodSource("calls")
  void eachRightIsNeeded(ApiVersion call) throws IOException {
    var key = ApiKeys.forId(call.apiKey());
    SERVED.ensure(NAME);
    try (var client = Guarded.signIn(SERVED, USER)) {
      for (var missing : NEEDS.get(key)) {
        var kind = missing.resource().kind();
        var rules = new ArrayList<Rule>();
        for (var each : Resource.Kind.values()) {
          var all = each == Resource.Kind.CLUSTER ? Resource.CLUSTER : new Resource(each, Rule.ANY);
          if (each == kind || each != Resource.Kind.CLUSTER) {
            rules.add(may(Operation.ALL, all));
          }
          if (each == kind) {
            rules.add(Rule.deny(USER, missing.operation(), all));
          }
        }
        holdOnly(rules);
        if (key == ApiKeys.OFFSET_DELETE) {
          commitAsRoot(NAME);
          commitAsRoot("absent");
        }
        for (int version : versions(call)) {
          for (var name : List.of(NAME, "absent")) {
            assertThat(denials(client, Specimens.of(key, version, name), version))
                .as("%s %s on %s without %s", key, version, name, missing)
                .containsExactly(Errors.valueOf(kind + "_AUTHORIZATION_FAILED"));
          }
        }
      }
    }
    assertThat(await(SERVED.engine().admin().listTopics()))
        .extracting(topic -> topic.name())
        .contains(NAME)
        .doesNotContain("absent");
  }

  private static void commitAsRoot(String group) throws IOException {
    var commit = (OffsetCommitRequestData) Specimens.of(ApiKeys.OFFSET_COMMIT, 2, NAME);
    try (var root = Guarded.signIn(SERVED, "root")) {
      root.call(
          commit.setGroupId(group).setMemberId("").setGenerationIdOrMemberEpoch(-1),
          2,
          new OffsetCommitResponseData());
    }
  }

  @ParameterizedTest
  @MethodSource("calls")
  void notEvenASuperuserChangesWhatIsAPipelines(ApiVersion call) throws IOException {
    var key = ApiKeys.forId(call.apiKey());
    SERVED.ensure("pipeline.p.progress");
    var names =
        Map.of(
            Resource.Kind.TOPIC,
                List.of(
                    "pipeline.p.progress", "pipeline.q.s.changelog", "pipeline.q.s.repartition"),
            Resource.Kind.GROUP, List.of("pipeline.p"),
            Resource.Kind.TRANSACTIONAL_ID, List.of("pipeline.p/in/0", "transact#7"),
            Resource.Kind.CLUSTER, List.<String>of());
    try (var root = Guarded.signIn(SERVED, "root")) {
      for (var need : NEEDS.get(key)) {
        var kind = need.resource().kind();
        boolean looks =
            need.operation() == DESCRIBE
                || need.operation() == DESCRIBE_CONFIGS
                || (need.operation() == READ && kind == Resource.Kind.TOPIC);
        for (var name : names.get(kind)) {
          assertThat(denials(root, Specimens.of(key, call.maxVersion(), name), call.maxVersion()))
              .as("%s on %s", key, name)
              .isEqualTo(looks ? Set.of() : Set.of(Errors.valueOf(kind + "_AUTHORIZATION_FAILED")));
        }
      }
    }
  }

  @Test
  void aProducerIdNeedsSomeTopicToWriteOrTheClustersLeave() throws IOException {
    var idempotent = new InitProducerIdRequestData().setTransactionalId(null);
    try (var client = Guarded.signIn(SERVED, USER)) {
      holdOnly(List.of(may(READ, TOPIC)));
      assertThat(denials(client, idempotent, 4))
          .containsExactly(Errors.CLUSTER_AUTHORIZATION_FAILED);
      for (var rule :
          List.of(may(WRITE, TOPIC).asPrefix(), may(IDEMPOTENT_WRITE, Resource.CLUSTER))) {
        holdOnly(List.of(rule));
        assertThat(denials(client, idempotent, 4)).isEmpty();
      }
    }
  }

  @Test
  void aDeniedTopicFailsAloneAndADeniedSilentWriteEndsTheConnection() throws IOException {
    SERVED.ensure("mine");
    SERVED.ensure("theirs");
    holdOnly(List.of(may(WRITE, Resource.topic("mine"))));
    var both = Requests.produce("mine", Requests.batchOf(1));
    both.topicData()
        .add(
            Requests.produce("theirs", Requests.batchOf(1))
                .topicData()
                .iterator()
                .next()
                .duplicate());
    try (var client = Guarded.signIn(SERVED, USER)) {
      assertThat(client.call(both, Requests.PRODUCE, new ProduceResponseData()).responses())
          .extracting(topic -> Errors.forCode(topic.partitionResponses().get(0).errorCode()))
          .containsExactly(Errors.NONE, Errors.TOPIC_AUTHORIZATION_FAILED);
      client.send(both.setAcks((short) 0).setTransactionalId("x"), Requests.PRODUCE);
      assertThat(client.isAnswered()).isFalse();
    }
    assertThat(
            SERVED.read(
                List.of(new TopicPartition("mine", 0), new TopicPartition("theirs", 0)),
                Guarded.as("root")))
        .extracting(ConsumerRecord::topic)
        .containsExactly("mine");
  }
}
