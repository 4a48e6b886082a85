package dev.suvanto.streams;

import dev.suvanto.streams.draft.Edge;
import dev.suvanto.streams.draft.Node;
import dev.suvanto.streams.topology.Flow;
import dev.suvanto.streams.topology.OperatorContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A stream that is being split. A record that no branch accepts goes nowhere.
 *
 * @param <S> the kind of stream that each branch is
 */
public final class Branches<K, V, S extends RecordStream<K, V>> {
  private final Edge<K, V> input;
  private final Function<Edge<K, V>, S> stream;
  private final List<BiPredicate<? super K, ? super V>> tests = new ArrayList<>();
  private final Node node;
  private boolean complete;

  Branches(Edge<K, V> input, Function<Edge<K, V>, S> stream) {
    this.input = input;
    this.stream = stream;
    node =
        input
            .draft()
            .add(
                List.of(input),
                build -> {
                  var all = List.copyOf(tests);
                  return build.fused("branch", List.of(build.port(input)), c -> flow(all, c));
                });
  }

  /** The records that pass a test, of those that no earlier branch took. */
  public S when(BiPredicate<? super K, ? super V> test) {
    if (complete) {
      throw new IllegalStateException("No record can reach a branch that comes after otherwise().");
    }
    tests.add(test);
    return stream.apply(input.through(node, tests.size() - 1, input.values()));
  }

  /** The records that no other branch took. */
  public S otherwise() {
    S rest = when((key, value) -> true);
    complete = true;
    return rest;
  }

  private Flow<K, V> flow(List<BiPredicate<? super K, ? super V>> all, OperatorContext context) {
    var outputs = IntStream.range(0, all.size()).mapToObj(context::<K, V>output).toList();
    return (key, value, timestampMs) -> {
      for (int i = 0; i < all.size(); i++) {
        if (all.get(i).test(key, value)) {
          outputs.get(i).accept(key, value, timestampMs);
          return;
        }
      }
    };
  }
}
