package dev.suvanto.kafka.fetch;

import static dev.suvanto.access.Operation.READ;

import dev.suvanto.actors.partition.Isolation;
import dev.suvanto.actors.partition.Partitions;
import dev.suvanto.actors.stage.Stage;
import dev.suvanto.kafka.call.Call;
import dev.suvanto.kafka.call.Need;
import dev.suvanto.kafka.call.Refusal;
import dev.suvanto.kafka.call.Request;
import dev.suvanto.kafka.call.Rights;
import dev.suvanto.kafka.call.Session;
import dev.suvanto.kafka.cluster.Brokers;
import dev.suvanto.kafka.connection.Budget;
import dev.suvanto.kafka.connection.Limits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.FetchableTopicResponse;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;

/**
 * Fetch. It declines sessions, so each request names all of its partitions. One that is named twice
 * is answered once.
 */
public final class FetchCall {
  private final Stage stage;
  private final Partitions partitions;
  private final Brokers brokers;
  private final Limits limits;
  private final Budget memory;
  private final Map<Session, Watches> watches = Collections.synchronizedMap(new WeakHashMap<>());

  public FetchCall(
      Stage stage, Partitions partitions, Brokers brokers, Limits limits, Budget memory) {
    this.stage = stage;
    this.partitions = partitions;
    this.brokers = brokers;
    this.limits = limits;
    this.memory = memory;
  }

  public Call<?> row() {
    return Call.of(ApiKeys.FETCH, FetchRequestData.class, 4, 12, this::fetch, Need.eachTopic(READ));
  }

  /** A level that is not known reads committed records alone. */
  static Isolation isolation(byte level) {
    return level == IsolationLevel.READ_UNCOMMITTED.id()
        ? Isolation.UNCOMMITTED
        : Isolation.COMMITTED;
  }

  private CompletionStage<FetchResponseData> fetch(Request<FetchRequestData> request) {
    var body = request.body();
    var reply = new FetchResponseData();
    if (body.sessionEpoch() > 0) {
      return CompletableFuture.completedFuture(
          reply.setErrorCode(Errors.FETCH_SESSION_ID_NOT_FOUND.code()));
    }
    var portions = new ArrayList<Portion>();
    var named = new HashSet<TopicPartition>();
    boolean waits = true;
    for (var topic : body.topics()) {
      var answers = new FetchableTopicResponse().setTopic(topic.topic());
      reply.responses().add(answers);
      for (var wanted : topic.partitions()) {
        if (!named.add(new TopicPartition(topic.topic(), wanted.partition()))) {
          continue;
        }
        var answer =
            new PartitionData()
                .setPartitionIndex(wanted.partition())
                .setRecords(MemoryRecords.EMPTY);
        answers.partitions().add(answer);
        try {
          portions.add(portion(request.rights(), topic.topic(), wanted, answer));
        } catch (Refusal refusal) {
          Portion.refuse(answer, refusal.error());
          waits = false;
        }
      }
    }
    var terms =
        new Gathering.Terms(
            isolation(body.isolationLevel()),
            body.minBytes(),
            Math.max(1, Math.min(body.maxBytes(), limits.maxFetchBytes())),
            waits
                ? Math.min(TimeUnit.MILLISECONDS.toNanos(body.maxWaitMs()), limits.idleNanos())
                : 0);
    var thread = request.session().thread();
    var own =
        watches.computeIfAbsent(
            request.session(), first -> new Watches(stage, partitions, memory, thread));
    var gathering = new Gathering(partitions, memory, thread, own, terms, portions);
    request.abandoned().thenRun(gathering::finish);
    return gathering.start().thenApply(done -> reply);
  }

  private Portion portion(
      Rights rights, String topic, FetchPartition wanted, PartitionData answer) {
    var served = brokers.served(rights, topic, wanted.partition(), wanted.currentLeaderEpoch());
    if (wanted.fetchOffset() < 0) {
      throw new Refusal(Errors.OFFSET_OUT_OF_RANGE, "An offset is never negative.");
    }
    return new Portion(
        served.id(), wanted.fetchOffset(), Math.max(0, wanted.partitionMaxBytes()), answer);
  }
}
