package dev.suvanto.server.browse;

import java.util.concurrent.CompletionStage;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.stream.KillSwitches;
import org.apache.pekko.stream.SharedKillSwitch;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.javadsl.Source;

/**
 * The work for one request, none of which outlives it.
 *
 * @param over completes when the request has been answered, or has run out of time
 */
record Errand(ActorSystem system, CompletionStage<?> over, SharedKillSwitch streams) {
  static Errand until(CompletionStage<?> answered, ActorSystem system) {
    var errand =
        new Errand(
            system, answered.handle((answer, failure) -> true), KillSwitches.shared("errand"));
    errand.over.thenRun(() -> errand.streams.abort(new IllegalStateException("It is over")));
    return errand;
  }

  <T, R> CompletionStage<R> run(Source<T, ?> source, Sink<T, CompletionStage<R>> sink) {
    // Pekko's stage would go on in the common pool, which the host may keep busy.
    return source
        .via(streams.<T>flow())
        .runWith(sink, system)
        .thenApplyAsync(result -> result, system.dispatcher());
  }
}
