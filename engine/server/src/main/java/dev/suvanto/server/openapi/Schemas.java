package dev.suvanto.server.openapi;

import com.fasterxml.classmate.ResolvedType;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.CustomPropertyDefinition;
import com.github.victools.jsonschema.generator.FieldScope;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaBuilder;
import com.github.victools.jsonschema.generator.SchemaGenerationContext;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.github.victools.jsonschema.module.jackson.JacksonModule;
import com.github.victools.jsonschema.module.jackson.JacksonOption;
import dev.suvanto.Start;
import dev.suvanto.server.api.Given;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** JSON Schemas of the API's records, as {@link dev.suvanto.server.api.Json} treats them. */
final class Schemas {
  /** Who writes the JSON, which decides what may be left out and what may be added. */
  enum Side {
    QUERY,
    BODY,
    ANSWER
  }

  private static final List<Class<?>> OPTIONALS =
      List.of(Optional.class, OptionalInt.class, OptionalLong.class, OptionalDouble.class);

  private Schemas() {}

  /** Gives references, and then what they refer to. */
  static SchemaBuilder shared(Side side) {
    return generator(side).buildMultipleSchemaDefinitions();
  }

  static SchemaGenerator generator(Side side) {
    var config =
        new SchemaGeneratorConfigBuilder(SchemaVersion.DRAFT_2020_12, OptionPreset.PLAIN_JSON)
            .with(new JacksonModule(JacksonOption.FLATTENED_ENUMS_FROM_JSONPROPERTY))
            .with(
                Option.EXTRA_OPEN_API_FORMAT_VALUES,
                Option.INLINE_NULLABLE_SCHEMAS,
                Option.PLAIN_DEFINITION_KEYS,
                side == Side.QUERY ? Option.INLINE_ALL_SCHEMAS : Option.DEFINITIONS_FOR_ALL_OBJECTS)
            .without(Option.SCHEMA_VERSION_INDICATOR);
    if (side == Side.BODY) {
      config.with(Option.FORBIDDEN_ADDITIONAL_PROPERTIES_BY_DEFAULT);
    }
    config
        .forTypesInGeneral()
        .withCustomDefinitionProvider(Schemas::spelledOut)
        .withDefinitionNamingStrategy(
            (key, context) ->
                nameOf(key.getType().getErasedType()) + (side == Side.BODY ? "Body" : ""));
    config
        .forFields()
        .withNullableCheck(
            field ->
                side != Side.QUERY
                    && !field.isFakeContainerItemScope()
                    && mayBeNull(field)
                    && !isLeftOutIfNull(field))
        .withRequiredCheck(field -> isRequired(field, side))
        .withCustomDefinitionProvider(
            (field, context) ->
                field.getAnnotationConsideringFieldAndGetter(JsonRawValue.class) == null
                    ? null
                    : new CustomPropertyDefinition(anyJson()));
    return new SchemaGenerator(config.build());
  }

  private static boolean isRequired(FieldScope field, Side side) {
    if (side == Side.ANSWER) {
      return !(mayBeNull(field) && isLeftOutIfNull(field));
    }
    Class<?> type = field.getRawMember().getType();
    return !mayBeNull(field)
        && !type.isPrimitive()
        && !Collection.class.isAssignableFrom(type)
        && !Map.class.isAssignableFrom(type);
  }

  private static boolean mayBeNull(FieldScope field) {
    return field.getRawMember().getAnnotatedType().isAnnotationPresent(Nullable.class)
        || OPTIONALS.contains(field.getRawMember().getType());
  }

  private static boolean isLeftOutIfNull(FieldScope field) {
    return field.getAnnotationConsideringFieldAndGetter(JsonInclude.class) != null
        || field.getDeclaringType().getErasedType().isAnnotationPresent(JsonInclude.class);
  }

  /** The types whose JSON does not follow from their fields. */
  private static @Nullable CustomDefinition spelledOut(
      ResolvedType resolved, SchemaGenerationContext context) {
    Class<?> type = resolved.getErasedType();
    ObjectNode schema = JsonNodeFactory.instance.objectNode();
    if (type == Given.class) {
      schema = anyJson();
    } else if (type == Start.class) {
      schema.put("type", "string");
      schema.put("pattern", "^(oldest|newest|offset:[0-9]+|[-+0-9]+T.+)$");
      schema.putArray("examples").add("oldest").add("offset:42").add("2027-01-02T15:04:05Z");
    } else if (type == Map.class) {
      var values = context.createDefinitionReference(resolved.getTypeParameters().get(1));
      schema.put("type", "object").set("additionalProperties", values);
    } else if (type == byte[].class) {
      schema.put("type", "string").put("contentEncoding", "base64");
    } else if (type == OptionalInt.class || type == OptionalLong.class) {
      schema.put("type", "integer");
    } else if (type == OptionalDouble.class) {
      schema.put("type", "number");
    } else if (type == Duration.class) {
      schema.put("type", "string").put("description", "In ISO 8601, such as PT1M30.5S.");
    } else {
      return null;
    }
    return new CustomDefinition(schema, /* meantToBeInline= */ true);
  }

  private static ObjectNode anyJson() {
    ObjectNode schema = JsonNodeFactory.instance.objectNode().put("additionalProperties", true);
    List.of("string", "number", "boolean", "object", "array", "null")
        .forEach(schema.putArray("type")::add);
    return schema;
  }

  /** {@code ProducerCalls.Opened} is {@code ProducerOpened}. */
  private static String nameOf(Class<?> type) {
    Class<?> outer = type.getEnclosingClass();
    return (outer == null ? "" : nameOf(outer).replaceFirst("(Admin)?Calls?$", ""))
        + type.getSimpleName();
  }
}
