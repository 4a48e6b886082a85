package dev.suvanto.engine.consumer;

import dev.suvanto.Entry;
import dev.suvanto.Reader;
import dev.suvanto.Start;
import dev.suvanto.Subscription;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.pekko.stream.javadsl.Source;

/** Starts readers that belong to no group. */
final class LoneReading<K, V> extends PlannedReading<K, V, Reader<K, V>> implements Reader<K, V> {
  LoneReading(Consumers consumers, Plan<K, V> plan) {
    super(consumers, plan);
  }

  @Override
  Reader<K, V> with(Consumer<Plan<K, V>> change) {
    return new LoneReading<>(consumers, plan.with(change));
  }

  @Override
  public Reader<K, V> partitions(int... partitions) {
    var chosen = IntStream.of(partitions).distinct().sorted().boxed().toList();
    check(!chosen.isEmpty(), "A reader needs at least one partition");
    check(chosen.get(0) >= 0, "A partition cannot be negative, but is " + chosen.get(0));
    return with(copy -> copy.partitions = chosen);
  }

  @Override
  public Reader<K, V> startAt(Map<Integer, Start> byPartition) {
    return with(copy -> copy.starts = Map.copyOf(byPartition));
  }

  @Override
  public Source<Entry<K, V>, Subscription> source() {
    return source(
        (run, entry, receipts) -> {
          run.finish();
          return entry;
        });
  }
}
