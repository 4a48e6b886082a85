package dev.suvanto.streams.task;

import dev.suvanto.TableView;
import dev.suvanto.TopicSpec;
import dev.suvanto.streams.plan.Vertex;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.topology.Flow;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What a circuit is plugged into. */
interface Surroundings {
  int partition();

  <S> S store(StoreSpec<S> spec);

  <K, V> TableView<K, V> global(TopicSpec<K, V> topic);

  /** Where the records of a sink or a repartition go. */
  Flow<Object, Object> exit(Vertex exit, LongSupplier streamTimeMs);

  /** Where an operator stood at the last commit, by the name of its first store. */
  long storedWatermarkMs(String store);

  long nowMs();

  void late(String step, @Nullable Object key, @Nullable Object value, long timestampMs);

  void commitSoon();
}
