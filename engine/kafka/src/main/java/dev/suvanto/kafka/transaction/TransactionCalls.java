package dev.suvanto.kafka.transaction;

import static dev.suvanto.access.Operation.IDEMPOTENT_WRITE;
import static dev.suvanto.access.Operation.READ;
import static dev.suvanto.access.Operation.WRITE;

import com.typesafe.config.Config;
import dev.suvanto.access.Caller;
import dev.suvanto.access.Resource;
import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.node.Node;
import dev.suvanto.actors.transaction.Participants;
import dev.suvanto.actors.transaction.ProducerEpoch;
import dev.suvanto.actors.transaction.Terms;
import dev.suvanto.kafka.call.Call;
import dev.suvanto.kafka.call.Need;
import dev.suvanto.kafka.call.ProducerOwners;
import dev.suvanto.kafka.call.Refusal;
import dev.suvanto.kafka.call.Request;
import dev.suvanto.kafka.call.Rights;
import dev.suvanto.kafka.cluster.Brokers;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.AddOffsetsToTxnRequestData;
import org.apache.kafka.common.message.AddOffsetsToTxnResponseData;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData.AddPartitionsToTxnPartitionResult;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData.AddPartitionsToTxnTopicResult;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.message.EndTxnResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** InitProducerId, AddPartitionsToTxn, AddOffsetsToTxn and EndTxn. Any node answers for any id. */
public final class TransactionCalls {
  /** The first versions that know PRODUCER_FENCED. */
  private static final int INIT_FENCED = 4;

  private static final int OTHERS_FENCED = 2;

  private final Node node;
  private final Brokers brokers;
  private final long maxTimeoutMs;

  public TransactionCalls(Node node, Brokers brokers, Config config) {
    maxTimeoutMs = config.getDuration("suvanto.transactions.max-timeout").toMillis();
    this.node = node;
    this.brokers = brokers;
  }

  public List<Call<?>> rows() {
    return List.of(
        Call.of(
            ApiKeys.INIT_PRODUCER_ID,
            InitProducerIdRequestData.class,
            0,
            4,
            this::init,
            Need.transactionalId(WRITE, InitProducerIdRequestData::transactionalId),
            new Need.Whole<>(TransactionCalls::checkIdempotence)),
        Call.of(
            ApiKeys.ADD_PARTITIONS_TO_TXN,
            AddPartitionsToTxnRequestData.class,
            0,
            3,
            this::addPartitions,
            Need.transactionalId(WRITE, AddPartitionsToTxnRequestData::v3AndBelowTransactionalId),
            Need.eachTopic(WRITE)),
        Call.of(
            ApiKeys.ADD_OFFSETS_TO_TXN,
            AddOffsetsToTxnRequestData.class,
            0,
            3,
            this::addOffsets,
            Need.transactionalId(WRITE, AddOffsetsToTxnRequestData::transactionalId),
            Need.group(READ, AddOffsetsToTxnRequestData::groupId)),
        Call.of(
            ApiKeys.END_TXN,
            EndTxnRequestData.class,
            0,
            3,
            this::end,
            Need.transactionalId(WRITE, EndTxnRequestData::transactionalId)));
  }

  /** A producer id with no transactional id is for whoever may write to some topic. */
  private static void checkIdempotence(Caller caller, InitProducerIdRequestData body) {
    if (body.transactionalId() == null && !caller.mayAny(WRITE, Resource.Kind.TOPIC)) {
      Rights.require(caller, IDEMPOTENT_WRITE, Resource.CLUSTER);
    }
  }

  private CompletionStage<InitProducerIdResponseData> init(
      Request<InitProducerIdRequestData> request) {
    return register(request.body(), ProducerOwners.markOf(request.rights().caller()))
        .handle(
            (producer, failure) -> {
              if (failure == null) {
                return new InitProducerIdResponseData()
                    .setProducerId(producer.producerId())
                    .setProducerEpoch(producer.epoch());
              }
              var error = errorFor(failure, request.version() >= INIT_FENCED);
              if (error == Errors.INVALID_TXN_STATE) {
                int timeoutMs = request.body().transactionTimeoutMs();
                error =
                    timeoutMs < 1 || timeoutMs > maxTimeoutMs
                        ? Errors.INVALID_TRANSACTION_TIMEOUT
                        : Errors.INVALID_REQUEST;
              }
              return new InitProducerIdResponseData()
                  .setProducerEpoch((short) -1)
                  .setErrorCode(error.code());
            });
  }

  private CompletionStage<ProducerEpoch> register(InitProducerIdRequestData body, long ownerMark) {
    var id = body.transactionalId();
    if (id == null) {
      return node.catalog()
          .newProducerId()
          .thenApply(fresh -> new ProducerEpoch(ownerMark + fresh, (short) 0));
    }
    if ((body.producerId() < 0) != (body.producerEpoch() < 0)) {
      throw new Refusal(
          Errors.INVALID_REQUEST, "Give both a producer id and an epoch, or neither.");
    }
    return node.transactions()
        .register(
            id,
            new Terms(Terms.Kind.KAFKA, body.transactionTimeoutMs()),
            body.producerId() < 0 ? OptionalLong.empty() : OptionalLong.of(body.producerId()),
            ownerMark);
  }

  private CompletionStage<AddPartitionsToTxnResponseData> addPartitions(
      Request<AddPartitionsToTxnRequestData> request) {
    var body = request.body();
    var state = brokers.state();
    var partitions = new LinkedHashSet<PartitionId>();
    var refused = new HashMap<TopicPartition, Errors>();
    for (var topic : body.v3AndBelowTopics()) {
      for (int index : topic.partitions()) {
        try {
          partitions.add(
              Brokers.partition(
                  Brokers.writable(Brokers.topic(state, request.rights(), topic.name())), index));
        } catch (Refusal refusal) {
          refused.put(new TopicPartition(topic.name(), index), refusal.error());
        }
      }
    }
    if (!refused.isEmpty()) {
      return CompletableFuture.completedFuture(
          added(
              body, partition -> refused.getOrDefault(partition, Errors.OPERATION_NOT_ATTEMPTED)));
    }
    var producer = new ProducerEpoch(body.v3AndBelowProducerId(), body.v3AndBelowProducerEpoch());
    var participants = new Participants(partitions, Set.of());
    return outcome(
            node.transactions().enlist(body.v3AndBelowTransactionalId(), producer, participants),
            request)
        .thenApply(error -> added(body, partition -> error));
  }

  private static AddPartitionsToTxnResponseData added(
      AddPartitionsToTxnRequestData body, Function<TopicPartition, Errors> errors) {
    var reply = new AddPartitionsToTxnResponseData();
    for (var topic : body.v3AndBelowTopics()) {
      var answers = new AddPartitionsToTxnTopicResult().setName(topic.name());
      reply.resultsByTopicV3AndBelow().add(answers);
      for (int index : new LinkedHashSet<>(topic.partitions())) {
        answers
            .resultsByPartition()
            .add(
                new AddPartitionsToTxnPartitionResult()
                    .setPartitionIndex(index)
                    .setPartitionErrorCode(
                        errors.apply(new TopicPartition(topic.name(), index)).code()));
      }
    }
    return reply;
  }

  private CompletionStage<AddOffsetsToTxnResponseData> addOffsets(
      Request<AddOffsetsToTxnRequestData> request) {
    var body = request.body();
    var producer = new ProducerEpoch(body.producerId(), body.producerEpoch());
    var participants = new Participants(Set.of(), Set.of(body.groupId()));
    return outcome(
            node.transactions().enlist(body.transactionalId(), producer, participants), request)
        .thenApply(error -> new AddOffsetsToTxnResponseData().setErrorCode(error.code()));
  }

  private CompletionStage<EndTxnResponseData> end(Request<EndTxnRequestData> request) {
    var body = request.body();
    var producer = new ProducerEpoch(body.producerId(), body.producerEpoch());
    return outcome(
            node.transactions().end(body.transactionalId(), producer, body.committed()), request)
        .thenApply(error -> new EndTxnResponseData().setErrorCode(error.code()));
  }

  private static CompletionStage<Errors> outcome(CompletionStage<Void> step, Request<?> request) {
    return step.handle(
        (done, failure) ->
            failure == null ? Errors.NONE : errorFor(failure, request.version() >= OTHERS_FENCED));
  }

  private static Errors errorFor(Throwable failure, boolean knowsFenced) {
    return switch (Fault.of(failure).kind()) {
      case FENCED -> knowsFenced ? Errors.PRODUCER_FENCED : Errors.INVALID_PRODUCER_EPOCH;
      case CONFLICT -> Errors.INVALID_PRODUCER_EPOCH;
      case NOT_FOUND -> Errors.INVALID_PRODUCER_ID_MAPPING;
      case INVALID -> Errors.INVALID_TXN_STATE;
      case TOO_LARGE -> Errors.POLICY_VIOLATION;
      case DAMAGED, ALREADY_EXISTS, OUT_OF_SEQUENCE, UNKNOWN_PRODUCER ->
          Errors.UNKNOWN_SERVER_ERROR;
      case UNAVAILABLE, COLD_MISSING, NOT_LEADER, CLOSED, DISK_FULL, OUTCOME_UNKNOWN ->
          Errors.COORDINATOR_NOT_AVAILABLE;
    };
  }
}
