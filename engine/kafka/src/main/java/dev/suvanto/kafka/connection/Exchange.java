package dev.suvanto.kafka.connection;

import dev.suvanto.actors.fault.Fault;
import dev.suvanto.kafka.call.Call;
import dev.suvanto.kafka.call.CallTable;
import dev.suvanto.kafka.call.Refusal;
import dev.suvanto.kafka.call.Request;
import dev.suvanto.kafka.call.RequestCounts;
import dev.suvanto.kafka.call.Session;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.SaslAuthenticateRequest;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A request that its handler has been given, and the reply to come.
 *
 * @param correlationId empty for a bare token of SASL, which has no header
 */
record Exchange(
    OptionalInt correlationId, Request<?> request, CompletableFuture<ApiMessage> reply) {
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
    if (session.expectsBareToken()) {
      var token = new SaslAuthenticateRequestData().setAuthBytes(ByteBufUtil.getBytes(frame));
      var call = table.find(ApiKeys.SASL_AUTHENTICATE.id).orElseThrow();
      return serve(
          call,
          OptionalInt.empty(),
          "",
          new SaslAuthenticateRequest(token, (short) 0),
          session,
          table.counts());
    }
    int at = frame.readerIndex();
    short key = frame.getShort(at);
    short version = frame.getShort(at + Short.BYTES);
    var correlationId = OptionalInt.of(frame.getInt(at + Integer.BYTES));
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
    if (session.caller().isEmpty() && !call.isOpen()) {
      throw new BadFrameException(
          "it called %s without signing in. It needs SASL or a client certificate"
              .formatted(call.key().name));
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
    return serve(
        call,
        correlationId,
        Objects.requireNonNullElse(header.clientId(), ""),
        parsed,
        session,
        table.counts());
  }

  private static <Q extends ApiMessage> Exchange serve(
      Call<Q> call,
      OptionalInt correlationId,
      String clientId,
      AbstractRequest parsed,
      Session session,
      RequestCounts counts) {
    long begunNs = counts.nowNs();
    var request =
        new Request<>(call.body().cast(parsed.data()), parsed.version(), clientId, session);
    CompletionStage<ApiMessage> reply =
        call.answer(request)
            .handle(
                (answer, failure) -> {
                  counts.answered(call.key(), begunNs, failure != null);
                  return failure == null ? answer : refuse(request, parsed, failure);
                });
    return new Exchange(correlationId, request, reply.toCompletableFuture());
  }

  /** A bare token has no room for an error, so a refusal is no bytes, and then the hang-up. */
  ByteBuf encodeReply(ByteBufAllocator allocator) {
    if (correlationId.isPresent()) {
      return ReplyFrame.encode(
          allocator, correlationId.getAsInt(), reply.join(), request.version());
    }
    byte[] token = ((SaslAuthenticateResponseData) reply.join()).authBytes();
    return request.isLast()
        ? Unpooled.EMPTY_BUFFER
        : allocator.buffer().writeInt(token.length).writeBytes(token);
  }

  private static ApiMessage refuse(Request<?> request, AbstractRequest parsed, Throwable failure) {
    var refusal = Refusal.of(failure);
    if (refusal.error() == Errors.UNKNOWN_SERVER_ERROR) {
      LOG.warn("A Kafka client's {} failed", parsed.apiKey().name, Fault.unwrap(failure));
    }
    var reply = parsed.getErrorResponse(refusal.error().exception(refusal.reason()));
    if (reply == null) {
      // A Produce that expects no reply learns of a refusal only by losing its connection.
      request.silence();
      request.hangUp();
      return parsed.apiKey().messageType.newResponse();
    }
    return reply.data();
  }
}
