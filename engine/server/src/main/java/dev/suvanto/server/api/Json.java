package dev.suvanto.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.suvanto.RefusedException;
import dev.suvanto.RefusedException.Reason;
import dev.suvanto.Start;
import dev.suvanto.server.output.Printable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The API's JSON. Requests are read strictly and within limits. Answers may have fields that the
 * reader does not know, so that a newer server can add some.
 */
public final class Json {
  /** Room for the largest record that any topic takes, in Base64. */
  public static final int MAX_BODY_BYTES = 12 << 20;

  public static final String MEDIA_TYPE = "application/json";

  private static final int MAX_DEPTH = 64;
  private static final int MAX_TOKENS = 10 * ProducerCalls.MAX_BATCH_RECORDS;

  private static final JsonMapper MAPPER = mapper();
  private static final JsonFactory REQUESTS =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxTokenCount(MAX_TOKENS)
                  .build())
          .build();

  private Json() {}

  public static byte[] write(Object value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One line, in which nothing can steer the terminal of whoever prints it. */
  public static String text(Object value) {
    try {
      return Printable.of(MAPPER.writeValueAsString(value));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static <A> A readAnswer(byte[] json, Class<A> type) throws IOException {
    return MAPPER
        .readerFor(type)
        .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
        .readValue(json);
  }

  /** Reads a request's body, which counts as {@code {}} if it is empty, or refuses it. */
  public static <Q> Q readBody(byte[] json, Class<Q> type) {
    try (JsonParser parser =
        REQUESTS.createParser(json.length == 0 ? "{}".getBytes(UTF_8) : json)) {
      Q body = MAPPER.readValue(parser, type);
      if (body == null) {
        throw new RefusedException(Reason.INVALID, "The body must be a JSON object.");
      }
      return body;
    } catch (IOException e) {
      throw refusal("body", e);
    }
  }

  /** Reads a query's fields as if they were strings in a body, or refuses them. */
  public static <Q> Q readQuery(Map<String, String> fields, Class<Q> type) {
    try {
      return MAPPER.treeToValue(MAPPER.valueToTree(fields), type);
    } catch (IOException e) {
      throw refusal("query", e);
    }
  }

  /** Jackson's own messages speak of Java classes. */
  private static RefusedException refusal(String part, IOException e) {
    if (e instanceof StreamConstraintsException
        || e.getCause() instanceof StreamConstraintsException) {
      return new RefusedException(
          Reason.TOO_LARGE,
          "The body is past a limit: it may nest %d deep and hold %d tokens."
              .formatted(MAX_DEPTH, MAX_TOKENS));
    }
    String why = "it is not a JSON object";
    if (e instanceof ValueInstantiationException && e.getCause() != null) {
      why = e.getCause().getMessage();
    } else if (e instanceof JsonMappingException mapping && !mapping.getPath().isEmpty()) {
      String field =
          mapping.getPath().stream()
              .map(step -> Objects.requireNonNullElse(step.getFieldName(), "" + step.getIndex()))
              .collect(Collectors.joining("."));
      why =
          (e instanceof UnrecognizedPropertyException
                  ? "this call has no field '%s'"
                  : "the value of '%s' does not fit")
              .formatted(field);
    }
    return new RefusedException(Reason.INVALID, "The " + part + " was refused: " + why + ".");
  }

  private static JsonMapper mapper() {
    var places =
        new SimpleModule()
            .addSerializer(Start.class, new PlaceWriter())
            .addDeserializer(Start.class, new PlaceReader());
    var builder =
        JsonMapper.builder()
            .addModules(new JavaTimeModule(), new Jdk8Module(), places)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .disable(DeserializationFeature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS);
    for (Class<?> container : List.of(List.class, Set.class, Map.class)) {
      builder.withConfigOverride(
          container,
          it -> it.setSetterInfo(JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.FAIL)));
    }
    return builder.build();
  }

  /** A place is {@code oldest}, {@code newest}, {@code offset:N} or an ISO 8601 instant. */
  private static final class PlaceWriter extends JsonSerializer<Start> {
    @Override
    public void serialize(Start place, JsonGenerator out, SerializerProvider unused)
        throws IOException {
      if (place instanceof Start.Offset at) {
        out.writeString("offset:" + at.offset());
      } else if (place instanceof Start.Time at) {
        out.writeString(Instant.ofEpochMilli(at.timestampMs()).toString());
      } else {
        out.writeString(place instanceof Start.Oldest ? "oldest" : "newest");
      }
    }
  }

  private static final class PlaceReader extends JsonDeserializer<Start> {
    @Override
    public Start deserialize(JsonParser in, DeserializationContext unused) throws IOException {
      String text = in.getText();
      return switch (text) {
        case "oldest" -> Start.oldest();
        case "newest" -> Start.newest();
        default ->
            text.startsWith("offset:")
                ? Start.offset(Long.parseLong(text.substring("offset:".length())))
                : Start.time(Instant.parse(text));
      };
    }
  }
}
