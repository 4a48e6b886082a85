package dev.suvanto.engine.consumer;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.suvanto.Committable;
import dev.suvanto.Transform;
import dev.suvanto.engine.EngineContext;
import java.util.concurrent.CompletionStage;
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
        .mapAsync(1, element -> handIn(engine, transform, element))
        .toMat(Sink.ignore(), Keep.right());
  }

  private static <T extends @Nullable Object> CompletionStage<Done> handIn(
      EngineContext engine, Transform<? super T> transform, Committable<T> element) {
    var collector = new Collector(engine);
    CompletionStage<?> checked;
    try {
      checked = collector.call(transform, element.value());
    } catch (Throwable failure) {
      return failedFuture(failure); // Pekko would end the JVM for some errors.
    }
    CompletionStage<?> ready = checked == null ? completedFuture(null) : checked;
    return ready.thenApply(
        done -> {
          collector.keep();
          Receipts.handIn(element.receipt(), collector.kept());
          return Done.done();
        });
  }
}
