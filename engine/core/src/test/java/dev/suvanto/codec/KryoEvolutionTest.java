package dev.suvanto.codec;

import static dev.suvanto.codec.Trips.assertRefused;
import static dev.suvanto.codec.Trips.evolve;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

@SuppressWarnings("ArrayRecordComponent") // Arrays are among the types that users store.
class KryoEvolutionTest {
  interface V1 {
    record P(String id) {}

    record Total(long cents) {}

    enum Colour {
      RED,
      GREEN,
      BLUE
    }

    record Car(V1.Colour colour) {}

    sealed interface Event {}

    record Opened(String id) implements V1.Event {}

    record Paid(long cents) implements V1.Event {}

    interface Order {
      record Closed(String id) implements V1.Event {}
    }
  }

  interface V2 {
    record P(String id, String note) {}

    record Total(short cents) {}

    enum Colour {
      BLACK,
      @FormerName("GREEN")
      LIME,
      RED
    }

    record Car(V2.Colour colour) {}

    sealed interface Event {}

    record Added() implements V2.Event {}

    record Opened(int visits, String id) implements V2.Event {}

    @FormerName("Paid")
    record Settled(@FormerName("cents") long amount) implements V2.Event {}

    interface User {
      record Closed(String id) implements V2.Event {}
    }
  }

  @Test
  void aRecordGainsAndLosesAField() {
    assertThat(evolve(new V1.P("a"), V2.P.class)).isEqualTo(new V2.P("a", null));
    assertThat(evolve(new V2.P("a", "note"), V1.P.class)).isEqualTo(new V1.P("a"));
  }

  @Test
  void aLongThatBecomesAShortFailsByName() {
    assertRefused(() -> evolve(new V1.Total(1), V2.Total.class), "Total.cents", "long", "short");
  }

  @Test
  void fieldsOfOneTypeAreMatchedByName() {
    record Swapped(String note, String id) {}
    assertThat(evolve(new V2.P("a", "b"), Swapped.class)).isEqualTo(new Swapped("b", "a"));
  }

  @Test
  void aGainedFieldIsEmpty() {
    record Grown(
        String id,
        int count,
        boolean flag,
        Optional<String> note,
        List<String> tags,
        Map<String, String> extra,
        int[] marks) {}
    assertThat(evolve(new V1.P("a"), Grown.class))
        .usingRecursiveComparison()
        .isEqualTo(new Grown("a", 0, false, Optional.empty(), List.of(), Map.of(), new int[0]));
  }

  static final class Plain {
    String id;
    int retries = 3;
    List<String> tags;
  }

  @Test
  void aPlainClassKeepsItsInitializersAndCanBecomeARecord() {
    Plain read = evolve(new V1.P("a"), Plain.class);
    assertThat(read.retries).isEqualTo(3);
    assertThat(read.tags).isEmpty();
    assertThat(evolve(read, V1.P.class)).isEqualTo(new V1.P("a"));
  }

  record Parcel(String id, int grams) {}

  @Test
  void movingAClassKeepsItsShape() {
    assertThat(Codec.kryo(dev.suvanto.codec.moved.Parcel.class).shapes())
        .isEqualTo(Codec.kryo(Parcel.class).shapes());
  }

  @Test
  void anotherClassIsNotTakenForANewVersion() {
    record Invoice(long cents) {}
    assertRefused(() -> evolve(new Parcel("a", 1), V2.P.class), "Parcel", "@FormerName");
    assertRefused(() -> evolve(new Parcel("a", 1), Invoice.class), "Parcel", "Invoice");
  }

  @Test
  void constantsAreMatchedByName() {
    assertThat(evolve(new V1.Car(V1.Colour.RED), V2.Car.class).colour()).isEqualTo(V2.Colour.RED);
    assertThat(evolve(new V1.Car(V1.Colour.GREEN), V2.Car.class).colour())
        .isEqualTo(V2.Colour.LIME);
    assertRefused(
        () -> evolve(new V1.Car(V1.Colour.BLUE), V2.Car.class), "Car.colour", "BLUE", "Colour");
  }

  @Test
  void subtypesAreMatchedByName() {
    assertThat(evolve(new V1.Opened("a"), V1.Event.class, V2.Event.class))
        .isEqualTo(new V2.Opened(0, "a"));
    assertThat(evolve(new V2.Opened(1, "a"), V2.Event.class, V1.Event.class))
        .isEqualTo(new V1.Opened("a"));
    assertThat(evolve(new V1.Paid(5), V1.Event.class, V2.Event.class)).isEqualTo(new V2.Settled(5));
    assertRefused(() -> evolve(new V2.Added(), V2.Event.class, V1.Event.class), "Added", "Event");
    assertRefused(
        () -> evolve(new V1.Order.Closed("a"), V1.Event.class, V2.Event.class), "Order.Closed");
  }

  @Test
  void aClassCanJoinOrLeaveASealedType() {
    assertThat(evolve(new V1.Opened("a"), V2.Event.class)).isEqualTo(new V2.Opened(0, "a"));
    assertThat(evolve(new V1.Opened("a"), V1.Event.class, V1.Opened.class))
        .isEqualTo(new V1.Opened("a"));
    assertRefused(() -> evolve(new V1.Paid(1), V1.Event.class, V1.Opened.class), "Paid");
  }

  @Test
  void aNumberReadsExactlyOrNotAtAll() {
    List<Number> extremes =
        List.of(
            Byte.MIN_VALUE,
            Short.MIN_VALUE,
            Integer.MAX_VALUE,
            Long.MAX_VALUE,
            0.1f,
            0.1,
            BigInteger.TEN.pow(30).add(BigInteger.ONE),
            new BigDecimal("0.3"));
    int widenings = 0;
    for (Number from : extremes) {
      for (Number to : extremes) {
        try {
          assertThat(exact(evolve(from, to.getClass()))).isEqualByComparingTo(exact(from));
          widenings++;
        } catch (CodecException e) {
          assertThat(e).hasMessageContaining("cannot hold every such value");
        }
      }
    }
    assertThat(widenings).isEqualTo(extremes.size() + 7 + 6 + 4 + 2 + 1 + 1);
  }

  private static BigDecimal exact(Number number) {
    return number instanceof Float || number instanceof Double
        ? new BigDecimal(number.doubleValue())
        : new BigDecimal(number.toString());
  }

  @Test
  void containersAndOptionalityCanChange() {
    record Before(
        int[] marks, Set<Integer> ids, Integer count, String note, Optional<String> tag) {}
    record After(long[] marks, Long[] ids, long count, Optional<String> note, String tag) {}
    assertThat(
            evolve(new Before(new int[] {-1}, Set.of(2), 3, null, Optional.of("t")), After.class))
        .usingRecursiveComparison()
        .isEqualTo(new After(new long[] {-1}, new Long[] {2L}, 3, Optional.empty(), "t"));
    assertRefused(
        () -> evolve(new Before(null, null, null, null, Optional.empty()), After.class),
        "After.count",
        "without a value");
  }

  @Test
  void entriesThatWouldMergeAreRefused() {
    record Before(Map<V2.P, Integer> counts, List<String> tags) {}
    record After(Map<V1.P, Integer> counts, Set<String> tags) {}
    var counts = Map.of(new V2.P("a", "x"), 1, new V2.P("a", "y"), 2);
    assertRefused(
        () -> evolve(new Before(counts, List.of()), After.class), "After.counts", "distinct");
    assertRefused(
        () -> evolve(new Before(Map.of(), List.of("a", "a")), After.class),
        "After.tags",
        "distinct");
  }

  @Test
  void aConstructorsObjectionIsReported() {
    record Strict(String id, String owner) {
      Strict {
        if (owner == null) {
          throw new IllegalArgumentException("no owner");
        }
      }
    }
    assertThat(evolve(new Strict("a", "ada"), Strict.class).owner()).isEqualTo("ada");
    assertRefused(() -> evolve(new V1.P("a"), Strict.class), "Strict", "no owner");
  }
}
