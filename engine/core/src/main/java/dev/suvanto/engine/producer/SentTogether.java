package dev.suvanto.engine.producer;

import dev.suvanto.OutcomeUnknownException;
import dev.suvanto.Position;
import dev.suvanto.RefusedException;
import dev.suvanto.SuvantoException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sums up the records of one {@code sendAll}, which counts as refused only if they all were. */
final class SentTogether {
  private SentTogether() {}

  /** {@code refusal} is why the records after the last receipt were not sent. */
  static CompletionStage<List<Position>> outcomeOf(
      List<Receipt> receipts, int recordCount, @Nullable SuvantoException refusal) {
    return Outcome.whenAllSettled(receipts.stream().map(Receipt::outcome).distinct())
        .thenApply(settled -> positions(receipts, recordCount, refusal));
  }

  private static List<Position> positions(
      List<Receipt> receipts, int recordCount, @Nullable SuvantoException refusal) {
    var failures =
        receipts.stream()
            .map(receipt -> receipt.outcome().failure())
            .filter(Objects::nonNull)
            .toList();
    var first = Stream.concat(failures.stream(), Stream.ofNullable(refusal)).findFirst();
    if (first.isEmpty()) {
      return receipts.stream().map(Receipt::position).toList();
    }
    int stored = receipts.size() - failures.size();
    if (stored == 0 && failures.stream().allMatch(RefusedException.class::isInstance)) {
      throw first.get();
    }
    throw new OutcomeUnknownException(
        "Only %,d of %,d records are known to be stored. %s"
            .formatted(stored, recordCount, first.get().getMessage()),
        first.get());
  }
}
