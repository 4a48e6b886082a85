package dev.suvanto.server.api;

import dev.suvanto.Suvanto;
import java.util.concurrent.CompletionStage;

/** A call of the HTTP API that needs more of an engine than its administration. */
public record EngineCall<Q, A>(Call<Q, A> call, Effect<Q, A> effect) {
  /** What a call does. */
  public interface Effect<Q, A> {
    CompletionStage<A> apply(Suvanto engine, String subject, Q body);
  }
}
