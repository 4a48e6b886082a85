package dev.suvanto.kafka.connection;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.kafka.call.Call;
import dev.suvanto.kafka.call.CallTable;
import dev.suvanto.kafka.call.Refusal;
import dev.suvanto.kafka.call.Request;
import dev.suvanto.kafka.call.Session;
import io.netty.buffer.ByteBuf;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractRequest;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A request that its handler has been given, and the reply to come. */
record Exchange(int correlationId, Request<?> request, CompletableFuture<ApiMessage> reply) {
  private static final Logger LOG = LoggerFactory.getLogger(Exchange.class);

  static boolean isProduce(ByteBuf frame) {
    return frame.getShort(frame.readerIndex()) == ApiKeys.PRODUCE.id;
  }

  /**
   * Parses a frame and hands it to its handler.
   *
   * @throws BadFrameException if it is not a request that is served, within the limits
   */
  static Exchange begin(ByteBuf frame, CallTable table, Limits limits, Session session) {
    int at = frame.readerIndex();
    short key = frame.getShort(at);
    short version = frame.getShort(at + Short.BYTES);
    int correlationId = frame.getInt(at + Integer.BYTES);
    var call = table.find(key).filter(found -> found.serves(version)).orElse(null);
    if (call == null && key == ApiKeys.API_VERSIONS.id) {
      return new Exchange(
          correlationId,
          new Request<>(key, (short) 0, "", session),
          CompletableFuture.completedFuture(table.tooNew()));
    }
    if (call == null) {
      throw new BadFrameException("version %s of call %s is not served".formatted(version, key));
    }
    RequestHeaderData header;
    AbstractRequest parsed;
    try {
      var fields = new FieldReader(frame, limits);
      header = new RequestHeaderData(fields, call.key().requestHeaderVersion(version));
      parsed = AbstractRequest.parseRequest(call.key(), version, fields).request;
    } catch (BadFrameException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new BadFrameException(
          "a request is not version %s of %s, as it claims".formatted(version, call.key().name));
    }
    return serve(call, header, parsed, session);
  }

  private static <Q extends ApiMessage> Exchange serve(
      Call<Q> call, RequestHeaderData header, AbstractRequest parsed, Session session) {
    var clientId = Objects.requireNonNullElse(header.clientId(), "");
    var request =
        new Request<>(call.body().cast(parsed.data()), parsed.version(), clientId, session);
    CompletionStage<? extends ApiMessage> handled;
    try {
      handled = call.handler().handle(request);
    } catch (RuntimeException e) {
      handled = CompletableFuture.failedFuture(e);
    }
    CompletionStage<ApiMessage> reply =
        handled.handle((answer, failure) -> failure == null ? answer : refuse(parsed, failure));
    return new Exchange(header.correlationId(), request, reply.toCompletableFuture());
  }

  private static ApiMessage refuse(AbstractRequest parsed, Throwable failure) {
    var refusal = Refusal.of(failure);
    if (refusal.error() == Errors.UNKNOWN_SERVER_ERROR) {
      LOG.warn("A Kafka client's {} failed", parsed.apiKey().name, Fault.unwrap(failure));
    }
    return parsed.getErrorResponse(refusal.error().exception(refusal.reason())).data();
  }
}
