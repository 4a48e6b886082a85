package dev.suvanto.streams.state;

import dev.suvanto.codec.Codec;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Describes a store. An immutable value. A store's name is its identity: state survives any edit to
 * the pipeline that keeps the name and the {@link #signature}.
 *
 * @param <S> what an operator gets for it
 */
public final class StoreSpec<S> {
  /** The kinds of store, each named after its interface. */
  public enum Kind {
    KEY_VALUE("key-value"),
    WINDOW("window"),
    SESSION("session"),
    EVENT("event");

    private final String word;

    Kind(String word) {
      this.word = word;
    }

    @Override
    public String toString() {
      return word;
    }
  }

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");

  private final String name;
  private final Kind kind;
  private final Codec<?> keys;
  private final Codec<?> values;
  private final String meaning;
  private final @Nullable Duration expiry;
  private final @Nullable Backend backend;

  private StoreSpec(
      String name,
      Kind kind,
      Codec<?> keys,
      Codec<?> values,
      String meaning,
      @Nullable Duration expiry,
      @Nullable Backend backend) {
    this.name = name;
    this.kind = kind;
    this.keys = keys;
    this.values = values;
    this.meaning = meaning;
    this.expiry = expiry;
    this.backend = backend;
  }

  public static <K, V> StoreSpec<KeyValueStore<K, V>> keyValue(
      String name, Codec<K> keys, Codec<V> values) {
    return of(name, Kind.KEY_VALUE, keys, values);
  }

  public static <K, V> StoreSpec<WindowStore<K, V>> windows(
      String name, Codec<K> keys, Codec<V> values) {
    return of(name, Kind.WINDOW, keys, values);
  }

  public static <K, V> StoreSpec<SessionStore<K, V>> sessions(
      String name, Codec<K> keys, Codec<V> values) {
    return of(name, Kind.SESSION, keys, values);
  }

  public static <K, V> StoreSpec<EventStore<K, V>> events(
      String name, Codec<K> keys, Codec<V> values) {
    return of(name, Kind.EVENT, keys, values);
  }

  private static <S> StoreSpec<S> of(String name, Kind kind, Codec<?> keys, Codec<?> values) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "A store cannot be named '%s': the name becomes part of a topic's. Use 1 to 100 letters, digits, '.', '_' and '-', starting with a letter or digit."
              .formatted(name));
    }
    if (!keys.canonical()) {
      throw new IllegalArgumentException(
          "Store '%s' cannot use %s for keys: equal keys could get different bytes, and so different values. Use Codec.key for a record, or a codec for text or numbers."
              .formatted(name, keys));
    }
    return new StoreSpec<>(name, kind, keys, values, "", null, null);
  }

  /**
   * Forgets a value at the first commit at which its step's event time is more than this far past
   * its timestamp or, in a store of windows, past its window's end. By default nothing is
   * forgotten.
   */
  public StoreSpec<S> expireAfter(Duration age) {
    if (age.isNegative()) {
      throw new IllegalArgumentException(
          "Store '%s' cannot expire values after %s, which is negative.".formatted(name, age));
    }
    return new StoreSpec<>(name, kind, keys, values, meaning, age, backend);
  }

  /** Keeps the store's bytes in the given backend, rather than on the heap. */
  public StoreSpec<S> on(Backend where) {
    return new StoreSpec<>(name, kind, keys, values, meaning, expiry, where);
  }

  /**
   * Says what the values mean, such as "count in tumbling windows of PT1M". It is part of the
   * {@link #signature}, so state with another meaning is never taken for this.
   */
  public StoreSpec<S> meaning(String words) {
    return new StoreSpec<>(name, kind, keys, values, words, expiry, backend);
  }

  public String name() {
    return name;
  }

  public Kind kind() {
    return kind;
  }

  public Codec<?> keys() {
    return keys;
  }

  public Codec<?> values() {
    return values;
  }

  public Optional<Duration> expiry() {
    return Optional.ofNullable(expiry);
  }

  /** Empty for a store on the heap. */
  public Optional<Backend> backend() {
    return Optional.ofNullable(backend);
  }

  /**
   * What must stay the same for stored state to stay usable, in words fit for an error message: the
   * kind, the formats of keys and values, and the meaning. Expiry, the backend and the classes that
   * Kryo or JSON store may change.
   */
  public String signature() {
    return "%s store of %s to %s%s"
        .formatted(
            kind,
            Format.of(keys),
            Format.of(values),
            meaning.isEmpty() ? "" : " (" + meaning + ")");
  }

  @Override
  public String toString() {
    return name + ": " + signature();
  }
}
