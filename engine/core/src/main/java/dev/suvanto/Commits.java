package dev.suvanto;

import dev.suvanto.engine.consumer.CommitSink;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.apache.pekko.Done;
import org.apache.pekko.NotUsed;
import org.apache.pekko.stream.javadsl.Flow;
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
    return CommitSink.create(Receipt::finish);
  }

  /**
   * Like {@link #sink}, for a stream that keeps each partition's order but drops or merges entries:
   * one that arrives finishes all before it. In a stream that reorders, a crash would skip entries.
   */
  public static <C extends Committable<?>> Sink<C, CompletionStage<Done>> orderedSink() {
    return CommitSink.create(Receipt::finishThrough);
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
}
