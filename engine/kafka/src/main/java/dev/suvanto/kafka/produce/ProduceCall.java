package dev.suvanto.kafka.produce;

import static dev.suvanto.access.Operation.WRITE;

import dev.suvanto.actors.catalog.PartitionId;
import dev.suvanto.actors.fault.Fault;
import dev.suvanto.actors.partition.AppendListener;
import dev.suvanto.actors.partition.LogPosition;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.stage.Results;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.kafka.call.Attempt;
import dev.suvanto.kafka.call.Call;
import dev.suvanto.kafka.call.Need;
import dev.suvanto.kafka.call.ProducerOwners;
import dev.suvanto.kafka.call.Refusal;
import dev.suvanto.kafka.call.Request;
import dev.suvanto.kafka.call.Rights;
import dev.suvanto.kafka.cluster.Brokers;
import dev.suvanto.persistence.batch.Batch;
import java.util.ArrayList;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.message.ProduceResponseData.TopicProduceResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/**
 * Produce. Every batch goes to its partition before the handler returns, so those of one connection
 * arrive in order although its requests overlap.
 */
public final class ProduceCall {
  /** Appending a batch up to this size takes less time than waking another thread for it. */
  private static final int SMALL_BATCH_BYTES = 4 << 10;

  private final Stage stage;
  private final Partitions partitions;
  private final Brokers brokers;
  private final int maxUnpackedBytes;

  public ProduceCall(Stage stage, Partitions partitions, Brokers brokers, int maxUnpackedBytes) {
    this.stage = stage;
    this.partitions = partitions;
    this.brokers = brokers;
    this.maxUnpackedBytes = maxUnpackedBytes;
  }

  public Call<?> row() {
    return Call.of(
        ApiKeys.PRODUCE,
        ProduceRequestData.class,
        3,
        9,
        this::produce,
        Need.transactionalId(WRITE, ProduceRequestData::transactionalId),
        Need.eachTopic(WRITE));
  }

  private CompletionStage<ProduceResponseData> produce(Request<ProduceRequestData> request) {
    var body = request.body();
    if (body.acks() < -1 || body.acks() > 1) {
      throw new Refusal(Errors.INVALID_REQUIRED_ACKS, "The setting acks must be 0, 1 or all.");
    }
    if (body.acks() == 0) {
      request.silence();
    }
    var intake = new Intake(request.version(), body.transactionalId() != null, maxUnpackedBytes);
    var reply = new ProduceResponseData();
    var parts = new ArrayList<CompletionStage<PartitionProduceResponse>>();
    for (var topic : body.topicData()) {
      var answers = new TopicProduceResponse().setName(topic.name());
      reply.responses().add(answers);
      for (var sent : topic.partitionData()) {
        var answer = new PartitionProduceResponse().setIndex(sent.index());
        answers.partitionResponses().add(answer);
        parts.add(
            Attempt.of(
                () ->
                    append(request.rights(), topic.name(), sent, intake)
                        .thenApply(answer::setBaseOffset),
                refusal -> refuse(request, answer, refusal)));
      }
    }
    return Results.all(parts.stream()).thenApply(all -> reply);
  }

  private static PartitionProduceResponse refuse(
      Request<?> request, PartitionProduceResponse answer, Refusal refusal) {
    // The only way to tell a client that expects no reply, which then looks for the leader again.
    if (request.isSilent()) {
      request.hangUp();
    }
    if (refusal.error() == Errors.UNKNOWN_PRODUCER_ID) {
      // Told of no start, Kafka's producer would repeat the batch instead of numbering it anew.
      answer.setLogStartOffset(0);
    }
    return answer.setBaseOffset(-1).setErrorCode(refusal.code()).setErrorMessage(refusal.reason());
  }

  private CompletionStage<Long> append(
      Rights rights, String topic, PartitionProduceData sent, Intake intake) {
    var served = brokers.served(rights, topic, sent.index(), Brokers.ANY_EPOCH);
    var batch = intake.admit(sent.records(), Brokers.writable(served.topic()));
    ProducerOwners.check(rights.caller(), batch);
    // The client outlives a power cut, and its commit does not say what it wrote. So it could
    // commit its offsets without records that had only been in memory.
    boolean mustForce = batch.isTransactional() && !served.topic().settings().diskDurability();
    long offsets = batch.nextOffset() - batch.baseOffset();
    var stored = new CompletableFuture<Long>();
    var listener =
        new AppendListener() {
          @Override
          public void stored(long baseOffset, int leaderEpoch) {
            if (mustForce) {
              partitions
                  .force(
                      served.id(), Optional.of(new LogPosition(baseOffset + offsets, leaderEpoch)))
                  .whenComplete(
                      (done, failure) -> {
                        if (failure == null) {
                          stored.complete(baseOffset);
                        } else {
                          stored.completeExceptionally(
                              Refusal.of(failure).as(Errors.REQUEST_TIMED_OUT));
                        }
                      });
            } else {
              stored.complete(baseOffset);
            }
          }

          @Override
          public void failed(Fault fault) {
            stored.completeExceptionally(refusal(fault, served.id(), batch));
          }
        };
    Runnable append = () -> partitions.append(served.id(), batch, OptionalInt.empty(), listener);
    if (batch.sizeBytes() <= SMALL_BATCH_BYTES) {
      stage.lendingThread(append);
    } else {
      append.run();
    }
    return stored;
  }

  private Refusal refusal(Fault fault, PartitionId partition, Batch batch) {
    var refusal = Refusal.of(fault);
    boolean byCoordinator =
        batch.isTransactional() && brokers.state().partition(partition).isPresent();
    return switch (fault.kind()) {
      case UNAVAILABLE -> refusal.as(Errors.NOT_ENOUGH_REPLICAS);
      case INVALID, CONFLICT -> refusal.as(Errors.INVALID_TXN_STATE);
      case NOT_FOUND -> byCoordinator ? refusal.as(Errors.INVALID_PRODUCER_ID_MAPPING) : refusal;
      default -> refusal;
    };
  }
}
