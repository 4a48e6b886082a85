package dev.suvanto.codec;

import static dev.suvanto.codec.Trips.assertRefused;
import static dev.suvanto.codec.Trips.decode;
import static dev.suvanto.codec.Trips.roundTrip;
import static dev.suvanto.codec.Trips.shapesOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class KryoTypesTest {
  record Bag(
      List<String> list, Set<String> set, Map<String, Integer> map, Collection<String> any) {}

  @Test
  void everyKindOfJdkCollectionReturnsEqual() {
    for (Bag bag :
        List.of(
            new Bag(
                Stream.<String>of(null, null).toList(),
                Set.of("a", "b", "c"),
                Map.of("a", 1, "b", 2),
                Set.of("x")),
            new Bag(List.of("a"), Set.of(), Map.of(), List.of("x", "x")),
            new Bag(
                Collections.unmodifiableList(Arrays.asList("a", null)),
                Collections.unmodifiableSet(new TreeSet<>(Set.of("a"))),
                Collections.unmodifiableMap(new TreeMap<>(Map.of("a", 1))),
                Map.of("k", 1).keySet()),
            new Bag(
                List.of("a", "b").subList(1, 2),
                Collections.singleton(null),
                Collections.singletonMap(null, null),
                Collections.nCopies(3, "")),
            new Bag(null, null, null, null))) {
      assertThat(roundTrip(Codec.kryo(Bag.class), bag)).isEqualTo(bag);
    }
  }

  enum Op {
    ADD {
      @Override
      public String toString() {
        return "+";
      }
    },
    NEGATE
  }

  @Test
  void sortedAndEnumCollectionsKeepTheirKind() {
    record Kinds(
        NavigableMap<String, Op> sorted,
        EnumSet<Op> none,
        EnumMap<Op, Long> totals,
        Deque<Op> stack,
        ConcurrentMap<Op, Op> shared) {}
    var kinds =
        new Kinds(
            new TreeMap<>(Map.of("a", Op.ADD, "b", Op.NEGATE)).descendingMap(),
            EnumSet.noneOf(Op.class),
            new EnumMap<>(Map.of(Op.ADD, 1L)),
            new ArrayDeque<>(List.of(Op.NEGATE, Op.ADD)),
            new ConcurrentHashMap<>(Map.of(Op.ADD, Op.ADD)));
    Kinds read = roundTrip(Codec.kryo(Kinds.class), kinds);
    assertThat(read).usingRecursiveComparison().isEqualTo(kinds);
    assertThat(read.sorted().firstKey()).isEqualTo("b");
  }

  @Test
  void theRepeatedHourOfAutumnKeepsItsOffset() {
    var later = Everything.sample().times().zoned();
    for (var time : List.of(later, later.withEarlierOffsetAtOverlap())) {
      assertThat(roundTrip(Codec.kryo(ZonedDateTime.class), time).getOffset())
          .isEqualTo(time.getOffset());
    }
  }

  abstract static class Entity<I> {
    private final I id;

    Entity(I id) {
      this.id = id;
    }

    I id() {
      return id;
    }
  }

  static class Customer extends Entity<UUID> {
    final int visits;
    transient Object cache = "cached";

    Customer(UUID id, int visits) {
      super(id);
      this.visits = visits;
    }
  }

  @Test
  void aPlainClassNeedsNoDefaultConstructor() {
    Customer read = roundTrip(Codec.kryo(Customer.class), new Customer(new UUID(1, 2), 3));
    assertThat(read.id()).isEqualTo(new UUID(1, 2));
    assertThat(read.visits).isEqualTo(3);
    assertThat(read.cache).isNull();
  }

  sealed interface Tree<T> {}

  record Leaf<T>(T value) implements Tree<T> {}

  record Fork<U>(List<? extends Tree<U>> branches) implements Tree<U> {}

  record Sample(String text, long number, double real, Optional<Instant> at, BigDecimal price) {}

  @Provide
  Arbitrary<Tree<Sample>> trees() {
    Arbitrary<Tree<Sample>> leaves =
        Combinators.combine(
                Arbitraries.strings()
                    .withCharRange('\0', Character.MAX_VALUE)
                    .withCharRange('a', 'z')
                    .ofMaxLength(70)
                    .injectNull(0.1),
                Arbitraries.longs(),
                Arbitraries.doubles(),
                Arbitraries.longs().map(Instant::ofEpochMilli).optional(),
                Combinators.combine(
                        Arbitraries.bigIntegers()
                            .between(BigInteger.TEN.pow(30).negate(), BigInteger.TEN.pow(30)),
                        Arbitraries.integers())
                    .as((digits, scale) -> new BigDecimal(digits, scale)))
            .as(
                (text, number, real, at, price) ->
                    new Leaf<>(new Sample(text, number, real, at, price)));
    return Arbitraries.recursive(
        () -> leaves, tree -> tree.list().ofMaxSize(3).map(Fork::new), 0, 3);
  }

  private static final Codec<Tree<Sample>> TREES = Codec.kryo(new TypeReference<Tree<Sample>>() {});

  @Property(seed = "4", tries = 300)
  void genericSealedRecursiveValuesReturnEqual(@ForAll("trees") Tree<Sample> tree) {
    assertThat(roundTrip(TREES, tree)).isEqualTo(tree);
  }

  @Property(seed = "5", tries = 100)
  void aChangeAtAnyDepthReadsAsItsModelSays(@ForAll("trees") Tree<Sample> tree) {
    var changed = Codec.kryo(new TypeReference<Tree<Later.Sample>>() {}).reading(shapesOf(TREES));
    assertThat(decode(changed, TREES.encode(tree))).isEqualTo(model(tree));
  }

  interface Later {
    record Sample(BigDecimal number, List<String> added, Optional<String> text) {}
  }

  private static Tree<Later.Sample> model(Tree<Sample> tree) {
    if (tree instanceof Fork<Sample> fork) {
      return new Fork<>(fork.branches().stream().map(KryoTypesTest::model).toList());
    }
    Sample old = ((Leaf<Sample>) tree).value();
    return new Leaf<>(
        new Later.Sample(
            BigDecimal.valueOf(old.number()), List.of(), Optional.ofNullable(old.text())));
  }

  static sealed class Animal {
    String name = "any";
  }

  static final class Dog extends Animal {
    int tricks = 2;
  }

  @Test
  void aConcreteSealedClassIsOneOfItsOwnSubtypes() {
    for (Animal animal : List.of(new Animal(), new Dog())) {
      assertThat(roundTrip(Codec.kryo(Animal.class), animal))
          .hasSameClassAs(animal)
          .usingRecursiveComparison()
          .isEqualTo(animal);
    }
  }

  sealed interface Ajar {}

  non-sealed interface Open extends Ajar {}

  record Growing<T>(T value, Growing<List<T>> next) {}

  @SuppressWarnings("ClassCanBeStatic") // Its outer object is the point.
  final class Inner {}

  static final class Failure extends Exception {}

  @Test
  void aTypeThatLeavesTheClassOpenIsRefusedAtOnce() {
    record Anything(Object payload) {}
    record Tasks(Map<String, List<Runnable>> tasks) {}
    record Wild(List<?> items) {}
    record Text(StringBuilder builder) {}
    assertRefused(
        () -> Codec.kryo(Anything.class), "Anything.payload", "java.lang.Object", "sealed");
    assertRefused(() -> Codec.kryo(Tasks.class), "Tasks.tasks", "Runnable");
    assertRefused(() -> Codec.kryo(Wild.class), "Wild.items");
    assertRefused(() -> Codec.kryo(Text.class), "Text.builder", "StringBuilder");
    assertRefused(() -> Codec.kryo(Leaf.class), "Leaf.value", "type arguments");
    assertRefused(() -> Codec.kryo(Ajar.class), "Open");
    assertRefused(() -> Codec.kryo(Inner.class), "Make it static");
    assertRefused(() -> Codec.kryo(Failure.class), "extends java.lang.Exception");
    assertRefused(() -> Codec.kryo(new TypeReference<Growing<String>>() {}), "without end");
  }

  @Test
  void aValueThatWouldNotReadBackAsItselfIsRefused() {
    record Visit(Customer customer) {}
    record Line(Queue<String> waiting) {}
    record Names(SortedSet<String> names) {}
    var subclass = new Customer(new UUID(0, 0), 0) {};
    assertRefused(
        () -> Codec.kryo(Visit.class).encode(new Visit(subclass)),
        "Visit.customer",
        subclass.getClass().getName());
    assertRefused(() -> Codec.kryo(Customer.class).encode(subclass), "declared as Customer");
    assertRefused(() -> Codec.kryo(Date.class).encode(new java.sql.Timestamp(0)), "Timestamp");
    assertRefused(
        () -> Codec.kryo(Line.class).encode(new Line(new PriorityQueue<>())), "Line.waiting");
    assertRefused(
        () ->
            Codec.kryo(Names.class).encode(new Names(new TreeSet<>(String.CASE_INSENSITIVE_ORDER))),
        "Names.names",
        "comparator");
  }

  static final class Node {
    Node left;
    Node right;
  }

  private static Node chain(int length) {
    var node = new Node();
    node.left = length == 1 ? null : chain(length - 1);
    return node;
  }

  @Test
  void cyclesAndDeepNestingAreRefusedWithinASmallStack() throws Exception {
    Codec<Node> codec = Codec.kryo(Node.class);
    var task =
        new FutureTask<>(
            () -> {
              byte[] deepest = codec.encode(chain(256));
              assertThat(codec.encode(decode(codec, deepest))).isEqualTo(deepest);
              assertThat(new KryoJson(shapesOf(codec)).toJson(deepest))
                  .startsWith("{\"left\":".repeat(256));
              assertRefused(() -> codec.encode(chain(257)), "256 levels");
              var cycle = new Node();
              cycle.right = cycle;
              assertRefused(() -> codec.encode(cycle), "Node refers back to itself");
            },
            null);
    new Thread(null, task, "small-stack", 512 << 10).start();
    task.get();
  }

  @Test
  void sharedPartsCannotUnfoldWithoutEnd() {
    var blocks = Collections.nCopies(10_000, new byte[1 << 20]);
    assertRefused(
        () -> Codec.kryo(new TypeReference<List<byte[]>>() {}).encode(blocks),
        "limit of 67108864 bytes");
  }
}
