package dev.suvanto;

import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An element of a group's stream: an entry, or whatever has been made of it, with the receipt that
 * lets {@link Commits#sink} commit it.
 *
 * <pre>{@code
 * orders.group("billing").source()
 *     .mapAsync(4, order -> order.mapAsync(this::charge))
 *     .runWith(Commits.sink(), system);
 * }</pre>
 */
public record Committable<T extends @Nullable Object>(T value, Receipt receipt) {
  public <U extends @Nullable Object> Committable<U> map(Function<? super T, ? extends U> step) {
    return new Committable<>(step.apply(value), receipt);
  }

  public <U extends @Nullable Object> CompletionStage<Committable<U>> mapAsync(
      Function<? super T, ? extends CompletionStage<U>> step) {
    return step.apply(value).thenApply(result -> new Committable<>(result, receipt));
  }
}
