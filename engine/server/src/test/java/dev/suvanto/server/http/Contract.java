package dev.suvanto.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Holds requests and answers to the OpenAPI document, which must also name every field sent. */
final class Contract {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final JsonNode document;
  private final Map<JsonNode, JsonSchema> compiled = new HashMap<>();

  Contract(String openApi) {
    document = parse(openApi.replace("#/components/schemas/", "#/$defs/"));
    for (JsonNode schema : document.at("/components/schemas")) {
      if (schema.has("properties")) {
        ((ObjectNode) schema).put("additionalProperties", false);
      }
    }
  }

  static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  void check(String method, String path, String body, HttpResponse<String> answer) {
    JsonNode operation = operation(method, path);
    if (answer.statusCode() != 200) {
      JsonNode failure = document.at("/components/responses/Failure");
      assertThat(faults(failure, "application/json", answer.body())).isEmpty();
      return;
    }
    if (!method.equals("GET") && !body.isEmpty()) {
      assertThat(faults(operation.get("requestBody"), "application/json", body)).as(body).isEmpty();
    }
    String type = answer.headers().firstValue("Content-Type").orElseThrow().split(";", 2)[0];
    if (type.equals("application/json") && !path.endsWith("openapi.json")) {
      assertThat(faults(method, path, type, answer.body())).as(answer.body()).isEmpty();
    }
  }

  Set<ValidationMessage> faults(String method, String path, String type, String answer) {
    return faults(operation(method, path).at("/responses/200"), type, answer);
  }

  private Set<ValidationMessage> faults(JsonNode message, String type, String json) {
    JsonNode schema = message.required("content").required(type).required("schema");
    return compiled.computeIfAbsent(schema, this::compile).validate(parse(json));
  }

  private JsonSchema compile(JsonNode schema) {
    ObjectNode whole = schema.deepCopy();
    whole.set("$defs", document.at("/components/schemas"));
    return JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012).getSchema(whole);
  }

  private JsonNode operation(String method, String pathAndQuery) {
    String path = pathAndQuery.split("\\?", 2)[0];
    return document.get("paths").properties().stream()
        .filter(known -> path.matches(known.getKey().replaceAll("\\{\\w+}", "[^/]*")))
        .map(known -> known.getValue().path(method.toLowerCase(Locale.ROOT)))
        .filter(JsonNode::isObject)
        .findFirst()
        .orElseThrow();
  }
}
