package dev.suvanto;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.pekko.Done;
import org.apache.pekko.NotUsed;
import org.apache.pekko.stream.javadsl.Flow;
import org.apache.pekko.stream.javadsl.Keep;
import org.apache.pekko.stream.javadsl.Sink;

/** The ends of a stream that starts at {@link Group#source}. */
public final class Commits {
  private Commits() {}

  /**
   * Finishes each entry that arrives. They may arrive in any order, since only a partition's
   * finished prefix is committed; but all must arrive, so drop entries only with {@link #filter}.
   *
   * <p>The result completes, or fails as the stream did, once what was finished has been committed
   * and the member has left.
   */
  public static <C extends Committable<?>> Sink<C, CompletionStage<Done>> sink() {
    return sink(Receipt::finish);
  }

  /**
   * Like {@link #sink}, for a stream that keeps each partition's order but drops or merges entries:
   * one that arrives finishes all before it. In a stream that reorders, a crash would skip entries.
   */
  public static <C extends Committable<?>> Sink<C, CompletionStage<Done>> orderedSink() {
    return sink(Receipt::finishThrough);
  }

  /** Passes on the elements that match, and finishes the others. */
  public static <T> Flow<Committable<T>, Committable<T>, NotUsed> filter(
      Predicate<? super T> wanted) {
    return Flow.<Committable<T>>create()
        .filter(
            element -> {
              boolean passes = wanted.test(element.value());
              if (!passes) {
                element.receipt().finish();
              }
              return passes;
            });
  }

  private static <C extends Committable<?>> Sink<C, CompletionStage<Done>> sink(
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
            .map(receipt -> receipt.endStream().toCompletableFuture())
            .toArray(CompletableFuture<?>[]::new));
  }
}
