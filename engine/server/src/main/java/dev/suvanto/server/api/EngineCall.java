package dev.suvanto.server.api;

import dev.suvanto.Suvanto;
import dev.suvanto.access.Caller;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;

/**
 * A call of the HTTP API that needs more of an engine than its administration.
 *
 * @param visible the part of an answer that a caller may see
 */
public record EngineCall<Q, A>(
    Call<Q, A> call, Effect<Q, A> effect, BiFunction<Caller, A, A> visible) {
  public EngineCall(Call<Q, A> call, Effect<Q, A> effect) {
    this(call, effect, (caller, answer) -> answer);
  }

  EngineCall<Q, A> showing(BiFunction<Caller, A, A> part) {
    return new EngineCall<>(call, effect, part);
  }

  /** What a call does. */
  public interface Effect<Q, A> {
    CompletionStage<A> apply(Suvanto engine, String subject, Q body);
  }
}
