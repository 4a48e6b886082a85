package dev.suvanto.codec.binary;

import dev.suvanto.codec.CodecException;
import dev.suvanto.codec.binary.Wire.Count;
import dev.suvanto.codec.binary.Wire.Flavour;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.PriorityBlockingQueue;
import org.jspecify.annotations.Nullable;

/** The collection and map types that a field may declare, and what each is read back as. */
final class Containers {
  @FunctionalInterface
  interface Factory<C> {
    C create(JavaType declared, Count count);
  }

  private static final Map<Class<?>, Factory<Collection<Object>>> COLLECTIONS = new HashMap<>();
  private static final Map<Class<?>, Factory<Map<Object, Object>>> MAPS = new HashMap<>();

  static {
    collection((type, count) -> new ArrayList<>(count.presize()), List.class, ArrayList.class);
    collection(
        (type, count) ->
            count.flavour() == Flavour.PLAIN
                ? new ArrayList<>(count.presize())
                : new LinkedHashSet<>(),
        Collection.class);
    collection(
        (type, count) -> new LinkedHashSet<>(), Set.class, HashSet.class, LinkedHashSet.class);
    collection(
        (type, count) -> new TreeSet<>(order(count)),
        SortedSet.class,
        NavigableSet.class,
        TreeSet.class);
    collection(
        (type, count) -> new ConcurrentSkipListSet<>(order(count)), ConcurrentSkipListSet.class);
    collection((type, count) -> new ArrayDeque<>(), ArrayDeque.class);
    collection((type, count) -> linkedList(), Queue.class, Deque.class, LinkedList.class);
    collection((type, count) -> enumSet(type), EnumSet.class);
    map((type, count) -> new LinkedHashMap<>(), Map.class, HashMap.class, LinkedHashMap.class);
    map(
        (type, count) -> new TreeMap<>(order(count)),
        SortedMap.class,
        NavigableMap.class,
        TreeMap.class);
    map((type, count) -> new ConcurrentHashMap<>(), ConcurrentHashMap.class, ConcurrentMap.class);
    map(
        (type, count) -> new ConcurrentSkipListMap<>(order(count)),
        ConcurrentNavigableMap.class,
        ConcurrentSkipListMap.class);
    map((type, count) -> enumMap(type), EnumMap.class);
  }

  private Containers() {}

  private static void collection(Factory<Collection<Object>> factory, Class<?>... declared) {
    List.of(declared).forEach(type -> COLLECTIONS.put(type, factory));
  }

  private static void map(Factory<Map<Object, Object>> factory, Class<?>... declared) {
    List.of(declared).forEach(type -> MAPS.put(type, factory));
  }

  static boolean isCollection(Class<?> type) {
    return COLLECTIONS.containsKey(type);
  }

  static boolean isMap(Class<?> type) {
    return MAPS.containsKey(type);
  }

  /** An array's elements are gathered in a list. */
  static Factory<Collection<Object>> collections(JavaType type) {
    return Objects.requireNonNull(COLLECTIONS.get(type.raw().isArray() ? List.class : type.raw()));
  }

  static Factory<Map<Object, Object>> maps(JavaType type) {
    return Objects.requireNonNull(MAPS.get(type.raw()));
  }

  /** What a reader needs to know of a collection or map. Refuses one that it could not rebuild. */
  static Flavour flavour(Class<?> declared, Object value, String where) {
    Class<?> actual = value.getClass();
    if (actual != declared && !declared.isInterface() && !Kind.isJdk(actual)) {
      throw Writers.unexpected(where, declared, actual);
    }
    if (value instanceof PriorityQueue
        || value instanceof PriorityBlockingQueue
        || value instanceof IdentityHashMap) {
      throw new CodecException(
          "%s holds a %s, which would behave differently once read. Copy it to a list or a map."
              .formatted(where, actual.getSimpleName()));
    }
    if (declared == Collection.class) {
      return value instanceof Set ? Flavour.SET : Flavour.PLAIN;
    } else if (SortedSet.class.isAssignableFrom(declared)) {
      return flavour(((SortedSet<?>) value).comparator(), where);
    } else if (SortedMap.class.isAssignableFrom(declared)) {
      return flavour(((SortedMap<?, ?>) value).comparator(), where);
    }
    return Flavour.PLAIN;
  }

  private static Flavour flavour(@Nullable Comparator<?> order, String where) {
    if (order == null || order.equals(Comparator.naturalOrder())) {
      return Flavour.PLAIN;
    } else if (order.equals(Collections.reverseOrder())) {
      return Flavour.DESCENDING;
    }
    throw new CodecException(
        where
            + " is sorted by a comparator of its own, which cannot be stored. Use natural or"
            + " reverse order, or declare it as a Set or a Map, which keeps the present order.");
  }

  private static @Nullable Comparator<Object> order(Count count) {
    return count.flavour() == Flavour.DESCENDING ? Collections.reverseOrder() : null;
  }

  @SuppressWarnings("JdkObsolete") // The one queue that holds nulls and has a value's equals.
  private static Collection<Object> linkedList() {
    return new LinkedList<>();
  }

  @SuppressWarnings({"unchecked", "rawtypes"}) // The enum is known only at run time.
  private static Collection<Object> enumSet(JavaType type) {
    return EnumSet.noneOf((Class) type.argument(0).raw());
  }

  @SuppressWarnings({"unchecked", "rawtypes"}) // The enum is known only at run time.
  private static Map<Object, Object> enumMap(JavaType type) {
    return new EnumMap(type.argument(0).raw());
  }
}
