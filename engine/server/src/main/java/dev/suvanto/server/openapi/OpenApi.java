package dev.suvanto.server.openapi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.SchemaBuilder;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import dev.suvanto.server.api.Call;
import dev.suvanto.server.api.Json;
import dev.suvanto.server.api.Problem;
import java.util.Locale;
import java.util.regex.Pattern;

/** Writes one OpenAPI 3.1 document. For one thread. */
public final class OpenApi {
  private static final String SCHEMAS = "components/schemas";
  private static final Pattern WORD = Pattern.compile("\\W+(\\w?)");

  private static final String ABOUT =
      "Every method but GET needs Content-Type: application/json, even with no body. A field that a call does not know is refused, and answers may gain fields. A login is needed only if the server has authentication on.";
  private static final String FAILURE =
      "Nothing was changed, unless the reason is OUTCOME_UNKNOWN or FAILED.";

  private final ObjectNode document = JsonNodeFactory.instance.objectNode();
  private final SchemaGenerator queries = Schemas.generator(Schemas.Side.QUERY);
  private final SchemaBuilder bodies = Schemas.shared(Schemas.Side.BODY);
  private final SchemaBuilder answers = Schemas.shared(Schemas.Side.ANSWER);

  public OpenApi() {
    document.put("openapi", "3.1.0");
    document
        .putObject("info")
        .put("title", "Suvanto")
        .put("version", "1")
        .put("description", ABOUT);
    ArrayNode logins = document.putArray("security");
    logins.addObject();
    logins.addObject().putArray("password");
    logins.addObject().putArray("certificate");
    document.putObject("paths");
    ObjectNode schemes = document.withObject("/components/securitySchemes");
    schemes.putObject("password").put("type", "http").put("scheme", "basic");
    schemes.putObject("certificate").put("type", "mutualTLS");
    ObjectNode failure = document.withObject("/components/responses/Failure");
    failure.put("description", FAILURE);
    content(failure, Json.MEDIA_TYPE, answers.createSchemaReference(Problem.Answer.class));
  }

  /** {@code mediaType} is that of the call's answer. */
  public void add(Call<?, ?> call, String mediaType) {
    String method = call.method().toLowerCase(Locale.ROOT);
    String resource =
        call.path().startsWith("/v1/") ? call.path().substring(3) : "/site" + call.path();
    ObjectNode operation =
        document.withObjectProperty("paths").withObjectProperty(call.path()).putObject(method);
    operation.put("operationId", method + camelCase(resource.replace("{", "by/")));
    operation.put("summary", call.summary());
    operation.putArray("tags").add(firstWord(resource));
    if (!call.need().needsLogin()) {
      operation.putArray("security");
    }
    addParameters(call, operation.putArray("parameters"));
    if (!call.takesQuery()) {
      content(
          operation.putObject("requestBody").put("required", true),
          Json.MEDIA_TYPE,
          bodies.createSchemaReference(call.body()));
    }
    ObjectNode responses = operation.putObject("responses");
    content(
        responses.putObject("200").put("description", "Done."),
        mediaType,
        call.answersInJson()
            ? answers.createSchemaReference(call.answer())
            : document.objectNode().put("type", "string"));
    responses.putObject("default").put("$ref", "#/components/responses/Failure");
  }

  /** To be called once, after the last call has been added. */
  public byte[] finish() {
    ObjectNode schemas = document.withObject("/" + SCHEMAS);
    schemas.setAll(bodies.collectDefinitions(SCHEMAS));
    schemas.setAll(answers.collectDefinitions(SCHEMAS));
    return Json.write(document);
  }

  private void addParameters(Call<?, ?> call, ArrayNode parameters) {
    for (String name : call.variables()) {
      ObjectNode parameter = parameters.addObject().put("name", name).put("in", "path");
      parameter.put("required", true).putObject("schema").put("type", "string");
    }
    if (!call.takesQuery()) {
      return;
    }
    ObjectNode query = queries.generateSchema(call.body());
    for (var field : query.path("properties").properties()) {
      String name = field.getKey();
      if (!call.variables().contains(name)) {
        ObjectNode parameter = parameters.addObject().put("name", name).put("in", "query");
        parameter.put(
            "required",
            query.path("required").valueStream().anyMatch(it -> it.asText().equals(name)));
        JsonNode description = ((ObjectNode) field.getValue()).remove("description");
        if (description != null) {
          parameter.set("description", description);
        }
        parameter.set("schema", field.getValue());
      }
    }
  }

  private static void content(ObjectNode message, String mediaType, ObjectNode schema) {
    message.putObject("content").putObject(mediaType).set("schema", schema);
  }

  private static String camelCase(String path) {
    return WORD.matcher(path).replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT));
  }

  private static String firstWord(String path) {
    return path.split("\\W", 3)[1];
  }
}
