package dev.suvanto.streams.operator;

import dev.suvanto.streams.state.KeyValueStore;
import dev.suvanto.streams.state.Slot;
import dev.suvanto.streams.state.StoreSpec;
import dev.suvanto.streams.state.WindowStore;
import dev.suvanto.streams.topology.OperatorContext;
import dev.suvanto.streams.window.Windowed;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A table's rows in a store. Those of a windowed table go when their window does. */
public interface Rows<K, V> {
  /** The key's slot, which may be empty. */
  Slot<?, V> slot(K key);

  /** The key's slot, or null if it is empty. */
  @Nullable Slot<?, V> find(K key);

  default @Nullable V get(K key) {
    var slot = find(key);
    return slot == null ? null : slot.value();
  }

  default void watermark(long watermarkMs) {}

  /** A store, and the way to see it as rows. */
  record Spec<K, V>(StoreSpec<?> store, Function<OperatorContext, Rows<K, V>> open) {}

  static <K, V> Spec<K, V> of(StoreSpec<KeyValueStore<K, V>> spec) {
    return new Spec<>(spec, context -> new Lasting<>(context.store(spec)));
  }

  /** Rows whose keys are all {@link Windowed}, and that last for so long after their ends. */
  static <K, V> Spec<K, V> windowed(StoreSpec<WindowStore<K, V>> spec, long lifetimeMs) {
    return new Spec<>(spec, context -> new Expiring<>(context.store(spec), lifetimeMs));
  }

  /** See {@link #of}. */
  record Lasting<K, V>(KeyValueStore<K, V> store) implements Rows<K, V> {
    @Override
    public Slot<K, V> slot(K key) {
      return store.slot(key);
    }

    @Override
    public @Nullable Slot<K, V> find(K key) {
      return store.find(key);
    }
  }

  /** See {@link #windowed}. */
  record Expiring<K, V>(WindowStore<K, V> store, long lifetimeMs) implements Rows<K, V> {
    @Override
    public Slot<K, V> slot(K key) {
      var window = (Windowed<?>) key;
      return store.slot(key, window.startMs(), window.endMs());
    }

    @Override
    public @Nullable Slot<K, V> find(K key) {
      var window = (Windowed<?>) key;
      return store.get(key, window.startMs(), window.endMs()) == null ? null : slot(key);
    }

    @Override
    public void watermark(long watermarkMs) {
      store.expireBefore(EventTimes.before(watermarkMs, lifetimeMs));
    }
  }
}
