package dev.suvanto.server.http;

import dev.suvanto.RefusedException;
import dev.suvanto.access.Caller;
import dev.suvanto.server.api.Call;
import dev.suvanto.server.api.Content;
import dev.suvanto.server.api.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.apache.pekko.http.javadsl.model.HttpRequest;

/**
 * A call, and what answers it.
 *
 * @param mediaType of its answer
 */
record Route<Q, A>(
    Call<Q, A> call, String mediaType, Function<Visit<Q>, ? extends CompletionStage<?>> handler) {
  static final String EVENTS = "text/event-stream";
  static final String JSON_LINES = "application/jsonl";

  /** {@code variables} are those of the path, the subject first. */
  CompletionStage<?> serve(
      Caller caller, HttpRequest request, Map<String, String> variables, byte[] body) {
    String subject = variables.values().stream().findFirst().orElse("");
    var visit = new Visit<>(caller, subject, read(request, variables, body), call.need());
    visit.check(caller);
    return handler.apply(visit);
  }

  private Q read(HttpRequest request, Map<String, String> variables, byte[] body) {
    if (call.answer() == Content.class) {
      return Json.readQuery(Map.of(), call.body());
    }
    if (!call.takesQuery()) {
      if (request.getUri().rawQueryString().isPresent()) {
        throw invalid("Only a GET takes a query. Put these fields in the body.");
      }
      return Json.readBody(body, call.body());
    }
    var fields = new HashMap<String, String>();
    variables.entrySet().stream().skip(1).forEach(it -> fields.put(it.getKey(), it.getValue()));
    for (var field : request.getUri().query().toList()) {
      if (fields.put(field.first(), field.second()) != null) {
        throw invalid("The query was refused: '" + field.first() + "' is given twice.");
      }
    }
    if (mediaType.equals(EVENTS)) {
      Guard.header(request, "last-event-id").ifPresent(id -> fields.put("cursor", id));
    }
    return Json.readQuery(fields, call.body());
  }

  private static RefusedException invalid(String message) {
    return new RefusedException(RefusedException.Reason.INVALID, message);
  }
}
