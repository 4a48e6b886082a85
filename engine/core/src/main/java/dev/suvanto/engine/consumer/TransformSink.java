package dev.suvanto.engine.consumer;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.suvanto.Committable;
import dev.suvanto.Transform;
import dev.suvanto.engine.EngineContext;
import dev.suvanto.engine.Failures;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.apache.pekko.Done;
import org.apache.pekko.stream.javadsl.Flow;
import org.apache.pekko.stream.javadsl.Keep;
import org.apache.pekko.stream.javadsl.Sink;
import org.jspecify.annotations.Nullable;

/** The end of a transforming stream, which hands each element's records in with its receipt. */
final class TransformSink {
  private TransformSink() {}

  static <T extends @Nullable Object> Sink<Committable<T>, CompletionStage<Done>> create(
      EngineContext engine, Transform<? super T> transform) {
    return Flow.<Committable<T>>create()
        .mapAsync(1, element -> handIn(engine, transform, element, 1))
        .toMat(Sink.ignore(), Keep.right());
  }

  private static <T extends @Nullable Object> CompletionStage<Done> handIn(
      EngineContext engine, Transform<? super T> transform, Committable<T> element, int attempt) {
    var collector = new Collector(engine);
    CompletionStage<?> checked;
    try {
      checked = collector.call(transform, element.value());
    } catch (Throwable failure) {
      return fail(engine, transform, element, attempt, failure);
    }
    if (checked == null) {
      return keep(collector, element);
    }
    return checked
        .handle(
            (done, refusal) ->
                refusal == null
                    ? keep(collector, element)
                    : fail(engine, transform, element, attempt, Failures.translate(refusal)))
        .thenCompose(Function.identity());
  }

  private static <T extends @Nullable Object> CompletionStage<Done> fail(
      EngineContext engine,
      Transform<? super T> transform,
      Committable<T> element,
      int attempt,
      Throwable cause) {
    return Receipts.fail(element.receipt(), cause, attempt)
        .thenCompose(
            again ->
                again
                    ? handIn(engine, transform, element, attempt + 1)
                    : completedFuture(Done.done()));
  }

  private static CompletionStage<Done> keep(Collector collector, Committable<?> element) {
    collector.keep();
    Receipts.handIn(element.receipt(), collector.kept());
    return completedFuture(Done.done());
  }
}
