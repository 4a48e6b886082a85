package dev.suvanto.streams.join;

import static java.util.Objects.requireNonNull;

import dev.suvanto.streams.operator.Mark;
import dev.suvanto.streams.operator.Pair;
import dev.suvanto.streams.state.KeyValueStore;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.Operator;
import dev.suvanto.streams.topology.OperatorContext;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Joins each row of a table with the row of another that it refers to, in three steps.
 *
 * <p>The left row's task subscribes to the foreign key. The task of that key answers with its row,
 * at once and whenever the row changes. Back in the left row's task, an answer is joined with the
 * row as it is by then, unless that now refers to another key. Answers about one key come from one
 * task, in order, so the last result is right however they interleave with those about other keys.
 *
 * @param rows each left row, marked while it has a result
 * @param foreignRows the right table
 * @param links a foreign key and the key of a row that refers to it
 */
public record ForeignKeyJoin<K, V, F, W, R>(
    JoinKind kind,
    BiFunction<? super K, ? super V, ? extends F> foreignKey,
    BiFunction<? super V, ? super W, ? extends R> joiner,
    StoreSpec<KeyValueStore<K, Pair<V, Mark>>> rows,
    StoreSpec<KeyValueStore<F, W>> foreignRows,
    StoreSpec<KeyValueStore<Pair<F, K>, Mark>> links) {

  /**
   * Takes the left table. Output 0 has subscriptions, marked, and their ends. Output 1 has the
   * results that need no answer.
   */
  public Operator subscribe(OperatorContext context) {
    var store = context.store(rows);
    Flow<F, Pair<K, Mark>> requests = context.output(0);
    Flow<K, R> results = context.output(1);
    Flow<K, V> changes =
        (key, value, timestampMs) -> {
          var slot = store.slot(requireNonNull(key));
          Pair<V, Mark> old = slot.value();
          F before = old == null ? null : foreignKey.apply(key, old.first());
          F now = value == null ? null : foreignKey.apply(key, value);
          Mark had = old == null ? null : old.second();
          if (now != null) {
            slot.set(new Pair<>(value, had), timestampMs);
            requests.accept(now, new Pair<>(key, Mark.PRESENT), timestampMs);
          } else {
            R result = join(value, null);
            slot.set(value == null ? null : new Pair<>(value, mark(result)), timestampMs);
            if (result != null || had != null) {
              results.accept(key, result, timestampMs);
            }
          }
          if (before != null && !Objects.deepEquals(before, now)) {
            requests.accept(before, new Pair<>(key, null), timestampMs);
          }
        };
    return new Operator.Stateless(changes);
  }

  /** Takes the subscriptions and the right table, and gives answers. */
  public Operator answer(OperatorContext context) {
    var table = context.store(foreignRows);
    var subscribers = context.store(links);
    Flow<K, Pair<F, W>> answers = context.output(0);
    Flow<F, Pair<K, Mark>> requests =
        (foreign, request, timestampMs) -> {
          K key = requireNonNull(request).first();
          subscribers.put(new Pair<>(foreign, key), request.second(), timestampMs);
          if (request.second() != null) {
            var row = table.find(requireNonNull(foreign));
            answers.accept(
                key,
                new Pair<>(foreign, row == null ? null : row.value()),
                row == null ? timestampMs : Math.max(timestampMs, row.timestampMs()));
          }
        };
    Flow<F, W> changes =
        (foreign, value, timestampMs) -> {
          table.put(requireNonNull(foreign), value, timestampMs);
          var answer = new Pair<F, W>(foreign, value);
          for (var link : subscribers.startingWith(new Pair<>(foreign, null))) {
            answers.accept(link.key().second(), answer, timestampMs);
          }
        };
    return index -> index == 0 ? requests : changes;
  }

  /** Takes the answers and the results that needed none, and gives the joined table. */
  public Operator resolve(OperatorContext context) {
    var store = context.store(rows);
    Flow<K, R> results = context.output(0);
    Flow<K, Pair<F, W>> answers =
        (key, answer, timestampMs) -> {
          var slot = store.find(requireNonNull(key));
          Pair<V, Mark> row = slot == null ? null : slot.value();
          if (slot == null
              || row == null
              || !Objects.deepEquals(
                  foreignKey.apply(key, row.first()), requireNonNull(answer).first())) {
            return;
          }
          R result = join(row.first(), requireNonNull(answer).second());
          if (mark(result) != row.second()) {
            slot.set(new Pair<>(row.first(), mark(result)), slot.timestampMs());
          }
          if (result != null || row.second() != null) {
            results.accept(key, result, timestampMs);
          }
        };
    return index -> index == 0 ? answers : results;
  }

  private @Nullable R join(@Nullable V value, @Nullable W foreign) {
    return kind.yields(value != null, foreign != null) ? joiner.apply(value, foreign) : null;
  }

  private static @Nullable Mark mark(@Nullable Object result) {
    return result == null ? null : Mark.PRESENT;
  }
}
