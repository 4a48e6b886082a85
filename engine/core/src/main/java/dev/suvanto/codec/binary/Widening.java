package dev.suvanto.codec.binary;

import static dev.suvanto.codec.binary.Scalar.BIG_INTEGER;
import static dev.suvanto.codec.binary.Scalar.BYTE;
import static dev.suvanto.codec.binary.Scalar.CHAR;
import static dev.suvanto.codec.binary.Scalar.FLOAT;
import static dev.suvanto.codec.binary.Scalar.INT;
import static dev.suvanto.codec.binary.Scalar.LONG;
import static dev.suvanto.codec.binary.Scalar.SHORT;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The changes of a scalar's type that keep every value exact. */
final class Widening {
  private Widening() {}

  static Optional<UnaryOperator<Object>> between(Scalar from, Scalar to) {
    if (from.type().isArray() && to.type().isArray()) {
      Class<?> element = to.type().getComponentType();
      return between(
              Scalar.of(from.type().getComponentType()).orElseThrow(),
              Scalar.of(element).orElseThrow())
          .map(widen -> array -> widenEach(array, element, widen));
    }
    return switch (to) {
      case SHORT -> when(from, value -> ((Number) value).shortValue(), BYTE);
      case INT -> when(from, value -> ((Number) value).intValue(), BYTE, SHORT);
      case LONG -> when(from, value -> ((Number) value).longValue(), BYTE, SHORT, INT);
      case FLOAT -> when(from, value -> ((Number) value).floatValue(), BYTE, SHORT);
      case DOUBLE -> when(from, value -> ((Number) value).doubleValue(), BYTE, SHORT, INT, FLOAT);
      case BIG_INTEGER -> when(from, Widening::whole, BYTE, SHORT, INT, LONG);
      case BIG_DECIMAL ->
          when(from, value -> new BigDecimal(whole(value)), BYTE, SHORT, INT, LONG, BIG_INTEGER);
      case STRING -> when(from, Object::toString, CHAR);
      default -> Optional.empty();
    };
  }

  private static Optional<UnaryOperator<Object>> when(
      Scalar from, UnaryOperator<Object> widen, Scalar... narrower) {
    return List.of(narrower).contains(from) ? Optional.of(widen) : Optional.empty();
  }

  private static BigInteger whole(Object number) {
    return number instanceof BigInteger big
        ? big
        : BigInteger.valueOf(((Number) number).longValue());
  }

  private static Object widenEach(Object array, Class<?> element, UnaryOperator<Object> widen) {
    int length = Array.getLength(array);
    Object wider = Array.newInstance(element, length);
    for (int i = 0; i < length; i++) {
      Array.set(wider, i, widen.apply(Array.get(array, i)));
    }
    return wider;
  }
}
