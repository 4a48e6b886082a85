package dev.suvanto.kafka.interop;

import static org.awaitility.Awaitility.await;

import dev.suvanto.kafka.RawClient;
import dev.suvanto.kafka.Requests;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.requests.AbstractResponse;

/** Requests to one broker, with the waiting that a client does for it: only timing is hidden. */
final class Conversation implements AutoCloseable {
  private static final Set<Errors> PASSING =
      Set.of(
          Errors.NOT_LEADER_OR_FOLLOWER,
          Errors.NOT_COORDINATOR,
          Errors.COORDINATOR_NOT_AVAILABLE,
          Errors.COORDINATOR_LOAD_IN_PROGRESS,
          Errors.CONCURRENT_TRANSACTIONS);

  private final RawClient client;
  private int barriers;

  Conversation(String address) throws IOException {
    client = new RawClient(address);
  }

  /** Repeats the request until the broker no longer says to try again. */
  <R extends ApiMessage> R ask(ApiMessage request, int version, Class<R> reply) {
    var key = ApiKeys.forId(request.apiKey());
    return reply.cast(
        until(
            () -> client.call(request, version, key.messageType.newResponse()),
            answer -> {
              var bytes = MessageUtil.toByteBufferAccessor(answer, (short) version);
              var errors =
                  AbstractResponse.parseResponse(key, bytes, (short) version).errorCounts();
              return errors.keySet().stream().noneMatch(PASSING::contains);
            }));
  }

  /**
   * Kafka answers a change to a topic before its broker has applied it. Changes are applied in
   * order, in steps, so one is whole once two later topics in a row can be read.
   */
  void awaitChanges() {
    for (int i = 0; i < 2; i++) {
      var name = "barrier-" + barriers++;
      var create = new CreateTopicsRequestData();
      create
          .topics()
          .add(
              new CreatableTopic()
                  .setName(name)
                  .setNumPartitions(1)
                  .setReplicationFactor((short) 1));
      ask(create.setTimeoutMs(30_000), 7, CreateTopicsResponseData.class);
      until(
          () -> ask(Requests.fetch(name, 0), Requests.FETCH, FetchResponseData.class),
          reply -> reply.responses().get(0).partitions().get(0).errorCode() == 0);
    }
  }

  private static <T> T until(Callable<T> step, Predicate<T> done) {
    return await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .atMost(Duration.ofSeconds(60))
        .until(step, done);
  }

  @Override
  public void close() throws IOException {
    client.close();
  }
}
