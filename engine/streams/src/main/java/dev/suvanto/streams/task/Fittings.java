package dev.suvanto.streams.task;

import static java.util.Objects.requireNonNull;

import dev.suvanto.TableView;
import dev.suvanto.TopicSpec;
import dev.suvanto.streams.plan.Vertex;
import dev.suvanto.streams.progress.Progress;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.local.TaskState;
import dev.suvanto.streams.topology.Flow;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The surroundings of a circuit in a real task. */
record Fittings(
    Workplace at, TaskState state, Progress progress, Exits exits, Ledger ledger, Runnable hurry)
    implements Surroundings {

  @Override
  public int partition() {
    return at.partition();
  }

  @Override
  public <S> S store(StoreSpec<S> spec) {
    return state.store(spec);
  }

  @Override
  @SuppressWarnings("unchecked") // Each table was opened from its key.
  public <K, V> TableView<K, V> global(TopicSpec<K, V> topic) {
    return (TableView<K, V>) requireNonNull(at.setup().globals().get(topic));
  }

  @Override
  public Flow<Object, Object> exit(Vertex exit, LongSupplier streamTimeMs) {
    return exits.of(exit, streamTimeMs);
  }

  @Override
  public long storedWatermarkMs(String store) {
    return progress.watermarkMs(store, at.partition());
  }

  @Override
  public long nowMs() {
    return at.setup().clock().nowMs();
  }

  @Override
  public void late(String step, @Nullable Object key, @Nullable Object value, long timestampMs) {
    exits.late(step, key, value, timestampMs);
    at.inHand().hadEffect = true;
    ledger.late++;
  }

  @Override
  public void commitSoon() {
    hurry.run();
  }
}
