package dev.suvanto.codec.binary;

import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.serializers.DefaultArraySerializers;
import com.esotericsoftware.kryo.serializers.DefaultSerializers;
import com.esotericsoftware.kryo.serializers.OptionalSerializers;
import com.esotericsoftware.kryo.serializers.TimeSerializers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.BitSet;
import java.util.Currency;
import java.util.Date;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * The types that one Kryo serializer writes whole. These serializers keep no state and never touch
 * their {@code Kryo}, so they are given none and all threads share them.
 */
@SuppressWarnings("ImmutableEnumChecker") // The serializers are stateless, but not marked so.
enum Scalar implements Form {
  BOOLEAN(boolean.class, Boolean.class, new DefaultSerializers.BooleanSerializer()),
  BYTE(byte.class, Byte.class, new DefaultSerializers.ByteSerializer()),
  SHORT(short.class, Short.class, new DefaultSerializers.ShortSerializer()),
  CHAR(char.class, Character.class, new DefaultSerializers.CharSerializer()),
  INT(int.class, Integer.class, new DefaultSerializers.IntSerializer()),
  LONG(long.class, Long.class, new DefaultSerializers.LongSerializer()),
  FLOAT(float.class, Float.class, new DefaultSerializers.FloatSerializer()),
  DOUBLE(double.class, Double.class, new DefaultSerializers.DoubleSerializer()),
  STRING(String.class, new DefaultSerializers.StringSerializer()),
  BIG_INTEGER(BigInteger.class, new DefaultSerializers.BigIntegerSerializer()),
  BIG_DECIMAL(BigDecimal.class, new DefaultSerializers.BigDecimalSerializer()),
  UUID(java.util.UUID.class, new DefaultSerializers.UUIDSerializer()),
  URI(java.net.URI.class, new DefaultSerializers.URISerializer()),
  CURRENCY(Currency.class, new DefaultSerializers.CurrencySerializer()),
  BIT_SET(BitSet.class, new DefaultSerializers.BitSetSerializer()),
  DATE(Date.class, new DefaultSerializers.DateSerializer()),
  LOCALE(Locale.class, new ExactSerializers.OfLocale()),
  INSTANT(Instant.class, new TimeSerializers.InstantSerializer()),
  DURATION(Duration.class, new TimeSerializers.DurationSerializer()),
  PERIOD(Period.class, new TimeSerializers.PeriodSerializer()),
  LOCAL_DATE(LocalDate.class, new TimeSerializers.LocalDateSerializer()),
  LOCAL_TIME(LocalTime.class, new TimeSerializers.LocalTimeSerializer()),
  LOCAL_DATE_TIME(LocalDateTime.class, new TimeSerializers.LocalDateTimeSerializer()),
  OFFSET_TIME(OffsetTime.class, new TimeSerializers.OffsetTimeSerializer()),
  OFFSET_DATE_TIME(OffsetDateTime.class, new TimeSerializers.OffsetDateTimeSerializer()),
  ZONE_OFFSET(ZoneOffset.class, new TimeSerializers.ZoneOffsetSerializer()),
  ZONE_ID(ZoneId.class, new TimeSerializers.ZoneIdSerializer()),
  YEAR(Year.class, new TimeSerializers.YearSerializer()),
  YEAR_MONTH(YearMonth.class, new TimeSerializers.YearMonthSerializer()),
  MONTH_DAY(MonthDay.class, new TimeSerializers.MonthDaySerializer()),
  ZONED_DATE_TIME(ZonedDateTime.class, new ExactSerializers.OfZonedDateTime()),
  OPTIONAL_INT(OptionalInt.class, new OptionalSerializers.OptionalIntSerializer()),
  OPTIONAL_LONG(OptionalLong.class, new OptionalSerializers.OptionalLongSerializer()),
  OPTIONAL_DOUBLE(OptionalDouble.class, new OptionalSerializers.OptionalDoubleSerializer()),
  BOOLEAN_ARRAY(boolean[].class, new ExactSerializers.OfBooleans()),
  BYTE_ARRAY(byte[].class, new DefaultArraySerializers.ByteArraySerializer()),
  SHORT_ARRAY(short[].class, new DefaultArraySerializers.ShortArraySerializer()),
  CHAR_ARRAY(char[].class, new DefaultArraySerializers.CharArraySerializer()),
  INT_ARRAY(int[].class, new DefaultArraySerializers.IntArraySerializer()),
  LONG_ARRAY(long[].class, new DefaultArraySerializers.LongArraySerializer()),
  FLOAT_ARRAY(float[].class, new DefaultArraySerializers.FloatArraySerializer()),
  DOUBLE_ARRAY(double[].class, new DefaultArraySerializers.DoubleArraySerializer());

  private static final Map<Class<?>, Scalar> BY_CLASS = new HashMap<>();
  private static final Map<String, Scalar> BY_NAME = new HashMap<>();

  static {
    for (var scalar : values()) {
      BY_CLASS.put(scalar.type, scalar);
      BY_CLASS.put(scalar.boxed, scalar);
      BY_NAME.put(scalar.toString(), scalar);
    }
  }

  private final Class<?> type;
  private final Class<?> boxed;
  private final Serializer<Object> serializer;

  Scalar(Class<?> type, Serializer<?> serializer) {
    this(type, type, serializer);
  }

  @SuppressWarnings("unchecked") // Each serializer casts what it is given.
  Scalar(Class<?> type, Class<?> boxed, Serializer<?> serializer) {
    this.type = type;
    this.boxed = boxed;
    this.serializer = (Serializer<Object>) serializer;
  }

  static Optional<Scalar> of(Class<?> type) {
    return Optional.ofNullable(BY_CLASS.get(type));
  }

  static Optional<Scalar> named(String name) {
    return Optional.ofNullable(BY_NAME.get(name));
  }

  Class<?> type() {
    return type;
  }

  void write(Wire.Out out, Object value) {
    serializer.write(null, out, value);
  }

  Object read(Wire.In in) {
    Object value = serializer.read(null, in, boxed);
    if (value == null) {
      throw Wire.damaged("a " + this + " is missing");
    }
    return value;
  }

  /** Its name in a schema. */
  @Override
  public String toString() {
    return type.getSimpleName();
  }
}
