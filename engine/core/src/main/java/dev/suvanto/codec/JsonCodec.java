package dev.suvanto.codec;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** See {@link Codec#json(Class)}. */
final class JsonCodec<T> implements Codec<T> {
  static final int MAX_DEPTH = 200;
  static final int MAX_NUMBER_DIGITS = 1000;

  private static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(MAX_DEPTH)
                          .maxNumberLength(MAX_NUMBER_DIGITS)
                          // The topic's record size bounds these, and what is written must read.
                          .maxStringLength(Integer.MAX_VALUE)
                          .maxNameLength(Integer.MAX_VALUE)
                          .build())
                  .streamWriteConstraints(
                      StreamWriteConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
                  .addDecorator((factory, generator) -> new BoundedNumbers(generator))
                  .build())
          .addModules(new JavaTimeModule(), new Jdk8Module())
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private final Type type;
  private final ObjectReader reader;
  private final ObjectWriter writer;

  JsonCodec(Type type) {
    this.type = type;
    var declared = MAPPER.constructType(type);
    reader = MAPPER.readerFor(declared);
    writer = MAPPER.writerFor(declared);
  }

  @Override
  public byte[] encode(T value) {
    try {
      var declared = reader.getValueType();
      // Written as its declared type, a subclass would lose its own fields.
      boolean exact = declared.isContainerType() || declared.hasRawClass(value.getClass());
      return exact ? writer.writeValueAsBytes(value) : MAPPER.writeValueAsBytes(value);
    } catch (IOException e) {
      throw new CodecException(this + " cannot encode the value: " + e.getMessage(), e);
    }
  }

  @Override
  public T decode(byte[] data, int start, int length) {
    T value;
    try {
      value = reader.readValue(data, start, length);
    } catch (IOException e) {
      throw new CodecException(this + " cannot decode the data: " + e.getMessage(), e);
    }
    if (value == null) {
      throw new CodecException(
          this + " cannot decode a JSON null, which would be taken for a tombstone.");
    }
    return value;
  }

  /** The order of a map or set, and every change to the class, would change a key's bytes. */
  @Override
  public boolean canonical() {
    return false;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JsonCodec<?> that && type.equals(that.type);
  }

  @Override
  public int hashCode() {
    return type.hashCode();
  }

  @Override
  public String toString() {
    return "json(" + type.getTypeName() + ")";
  }
}
