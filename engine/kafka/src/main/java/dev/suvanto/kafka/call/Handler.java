package dev.suvanto.kafka.call;

import java.util.concurrent.CompletionStage;
import org.apache.kafka.common.protocol.ApiMessage;

/**
 * Answers one kind of call. It is called on the connection's thread, which it must not block, and
 * only once that connection's earlier requests have been answered; Produce alone overlaps.
 */
@FunctionalInterface
public interface Handler<Q extends ApiMessage> {
  /**
   * The reply, on any thread. If this throws or the stage fails, the whole request is answered with
   * the error that {@link Refusal#of} makes of it.
   */
  CompletionStage<? extends ApiMessage> handle(Request<Q> request);
}
