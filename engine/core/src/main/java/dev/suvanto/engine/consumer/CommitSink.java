package dev.suvanto.engine.consumer;

import dev.suvanto.Committable;
import dev.suvanto.Receipt;
import dev.suvanto.Subscription;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.apache.pekko.Done;
import org.apache.pekko.stream.javadsl.Flow;
import org.apache.pekko.stream.javadsl.Keep;
import org.apache.pekko.stream.javadsl.Sink;

/** The end of a group's stream, which finishes each entry and at last lets the member leave. */
public final class CommitSink {
  private CommitSink() {}

  public static <C extends Committable<?>> Sink<C, CompletionStage<Done>> create(
      Consumer<Receipt> finish) {
    return Sink.<C, CompletionStage<Done>>fromMaterializer(
            (materializer, attributes) -> oneRun(finish))
        .mapMaterializedValue(run -> run.thenCompose(result -> result));
  }

  private static <C extends Committable<?>> Sink<C, CompletionStage<Done>> oneRun(
      Consumer<Receipt> finish) {
    Map<Subscription, Receipt> sources = new LinkedHashMap<>();
    Sink<C, CompletionStage<Done>> finishing =
        Sink.foreach(
            element -> {
              finish.accept(element.receipt());
              sources.putIfAbsent(element.receipt().subscription(), element.receipt());
            });
    return Flow.<C>create()
        .toMat(finishing, Keep.right())
        .mapMaterializedValue(
            stream ->
                stream
                    .handle((done, failure) -> end(sources).thenCompose(left -> stream))
                    .thenCompose(result -> result));
  }

  private static CompletionStage<Void> end(Map<Subscription, Receipt> sources) {
    return CompletableFuture.allOf(
        sources.values().stream()
            .map(receipt -> Receipts.endStream(receipt).toCompletableFuture())
            .toArray(CompletableFuture<?>[]::new));
  }
}
