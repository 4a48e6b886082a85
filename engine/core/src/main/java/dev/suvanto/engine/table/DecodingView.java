package dev.suvanto.engine.table;

import static java.util.Objects.requireNonNull;

import dev.suvanto.KeyRange;
import dev.suvanto.KeyValue;
import dev.suvanto.TableView;
import dev.suvanto.codec.Codec;
import dev.suvanto.engine.TopicBinding;
import dev.suvanto.engine.store.PackedEntry;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Reads contents through a spec's codecs. */
class DecodingView<K, V> implements TableView<K, V> {
  final Codec<K> keys;
  final Codec<V> values;

  /** The codec whose order of the keys is used. Equal ones share an index. */
  private final Codec<?> order;

  private final Supplier<Contents> contents;

  DecodingView(TopicBinding<K, V> binding, Supplier<Contents> contents) {
    this.contents = contents;
    keys = binding.keys();
    values = binding.values();
    // Text sorts as its bytes do, so its ranges and its prefixes need only one index.
    order = binding.spec().keys().equals(Codec.utf8()) ? Codec.bytes() : binding.spec().keys();
  }

  @Override
  public final Optional<V> get(K key) {
    return valueIn(contents.get(), encode(key));
  }

  @Override
  public final boolean containsKey(K key) {
    return contents.get().get(encode(key)) != null;
  }

  @Override
  public final long size() {
    return contents.get().size();
  }

  @Override
  public final Stream<KeyValue<K, V>> range(KeyRange<K> range) {
    var start = range.ascending() ? range.lower() : range.upper();
    var end = range.ascending() ? range.upper() : range.lower();
    Predicate<byte[]> within = end.map(bound -> upTo(bound, range.ascending())).orElse(key -> true);
    return stream(
        new Walk(
            order,
            start.map(bound -> copyOf(bound.key())).orElse(null),
            start.map(KeyRange.Bound::inclusive).orElse(true),
            range.ascending(),
            within));
  }

  private Predicate<byte[]> upTo(KeyRange.Bound<K> bound, boolean ascending) {
    byte[] end = copyOf(bound.key());
    return key -> {
      int sign = ascending ? order.compare(key, end) : order.compare(end, key);
      return sign < 0 || (sign == 0 && bound.inclusive());
    };
  }

  @Override
  public final Stream<KeyValue<K, V>> prefix(K prefix) {
    byte[] start = copyOf(prefix);
    Predicate<byte[]> within =
        key -> Arrays.equals(key, 0, Math.min(key.length, start.length), start, 0, start.length);
    return stream(new Walk(Codec.bytes(), start, true, true, within));
  }

  private Stream<KeyValue<K, V>> stream(Walk walk) {
    return StreamSupport.stream(walk, false);
  }

  final Optional<V> valueIn(Contents source, byte[] key) {
    var entry = source.get(key);
    return entry == null ? Optional.empty() : Optional.of(valueOf(entry, source));
  }

  private V valueOf(PackedEntry entry, Contents source) {
    return values.decode(entry.array(), entry.valueStart(), source.layout.valueLength(entry));
  }

  private byte[] encode(K key) {
    return keys.encode(requireNonNull(key, "A table has no null key"));
  }

  /** For a key that is kept past the call, as a codec may hand back the caller's own array. */
  final byte[] copyOf(K key) {
    return encode(key).clone();
  }

  /**
   * Goes through the keys a few at a time, each time from where it stopped. It holds nothing of the
   * table in between, and so goes on across a rebuild.
   */
  private final class Walk extends Spliterators.AbstractSpliterator<KeyValue<K, V>> {
    private final Codec<?> by;
    private final boolean ascending;
    private final Predicate<byte[]> within;
    private Iterator<byte[]> ahead = Collections.emptyIterator();
    private byte @Nullable [] last;
    private boolean inclusive;
    private boolean ended;

    Walk(
        Codec<?> by,
        byte @Nullable [] start,
        boolean inclusive,
        boolean ascending,
        Predicate<byte[]> within) {
      super(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.NONNULL);
      this.by = by;
      this.inclusive = inclusive;
      this.ascending = ascending;
      this.within = within;
      last = start;
      // An unready table is refused at the call, and not only when the stream is read.
      requireNonNull(contents.get());
    }

    @Override
    public boolean tryAdvance(Consumer<? super KeyValue<K, V>> action) {
      while (!ended) {
        var source = contents.get();
        if (!ahead.hasNext()) {
          ahead = source.nextKeys(by, last, inclusive, ascending).iterator();
        }
        byte[] key = ahead.hasNext() ? ahead.next() : null;
        if (key == null || !within.test(key)) {
          ended = true;
          break;
        }
        last = key;
        inclusive = false;
        var entry = source.get(key);
        if (entry != null) {
          action.accept(new KeyValue<>(keys.decode(key, 0, key.length), valueOf(entry, source)));
          return true;
        }
      }
      return false;
    }
  }
}
