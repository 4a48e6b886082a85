package dev.suvanto.server.http;

import static java.util.concurrent.CompletableFuture.completedStage;

import dev.suvanto.RefusedException;
import dev.suvanto.access.Caller;
import dev.suvanto.server.api.Content;
import dev.suvanto.server.api.CursorCalls;
import dev.suvanto.server.api.Json;
import dev.suvanto.server.api.Problem;
import dev.suvanto.server.browse.Browsing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.http.javadsl.model.ContentType;
import org.apache.pekko.http.javadsl.model.ContentTypes;
import org.apache.pekko.http.javadsl.model.HttpEntities;
import org.apache.pekko.http.javadsl.model.HttpHeader;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.http.javadsl.model.MediaTypes;
import org.apache.pekko.http.javadsl.model.headers.RawHeader;
import org.apache.pekko.util.ByteString;

/** Takes a request past the guard and the limits to its route, and words the answer. */
final class Router {
  /** Smaller bodies are always let in, so that writers cannot keep out everyone else. */
  private static final int SMALL_BODY_BYTES = 64 << 10;

  private static final ContentType JSON_LINES = ContentTypes.parse(Route.JSON_LINES);

  /** Records are users' text, which no browser may run, keep or lend to another site. */
  private static final List<HttpHeader> HEADERS =
      List.of(
          RawHeader.create("X-Content-Type-Options", "nosniff"),
          RawHeader.create("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'"),
          RawHeader.create("Cross-Origin-Resource-Policy", "same-origin"),
          RawHeader.create("Cache-Control", "no-store"));

  private static final CompletionStage<Caller> STRANGER = completedStage(new Stranger());

  private final List<Route<?, ?>> routes;
  private final Guard guard;
  private final Callers callers;
  private final ActorSystem system;
  private final Duration bodyTimeout;
  private final Semaphore bodyBytes;

  Router(
      List<Route<?, ?>> routes,
      Guard guard,
      Callers callers,
      ActorSystem system,
      HttpSettings settings) {
    this.guard = guard;
    this.callers = callers;
    this.routes = routes;
    this.system = system;
    bodyTimeout = settings.bodyTimeout();
    bodyBytes = new Semaphore(Math.max(settings.bodyBufferBytes(), Json.MAX_BODY_BYTES));
  }

  CompletionStage<HttpResponse> answer(HttpRequest request) {
    return completedStage(request)
        .thenCompose(this::route)
        .exceptionally(failure -> error(Problem.of(failure)))
        .thenApply(
            response ->
                response.addHeaders(
                    HEADERS.stream()
                        .filter(usual -> response.getHeader(usual.name()).isEmpty())
                        .toList()));
  }

  private CompletionStage<HttpResponse> route(HttpRequest request) {
    Optional<String> objection = guard.objection(request);
    if (objection.isPresent()) {
      return refuse(request, 403, "INVALID", objection.get());
    }
    String path = Guard.header(request, "raw-request-uri").orElse("").split("\\?", 2)[0];
    var allowed = new ArrayList<String>();
    for (Route<?, ?> route : routes) {
      Optional<Map<String, String>> variables = route.call().match(path);
      if (variables.isPresent() && route.call().method().equals(request.method().value())) {
        var need = route.call().need();
        return (need.needsLogin() ? identify(request, need.awaitsStart()) : STRANGER)
            .thenCompose(caller -> serve(request, route, caller, variables.get()));
      }
      variables.ifPresent(found -> allowed.add(route.call().method()));
    }
    if (allowed.isEmpty()) {
      return refuse(
          request, 404, "NOT_FOUND", "This server has no such path. Its API lies under /v1.");
    }
    String methods = String.join(", ", allowed);
    return refuse(request, 405, "INVALID", "This path takes " + methods + ".")
        .thenApply(response -> response.addHeader(RawHeader.create("Allow", methods)));
  }

  /** A stranger's body is dropped unread. */
  private CompletionStage<Caller> identify(HttpRequest request, boolean awaitsStart) {
    return completedStage(request)
        .thenCompose(same -> callers.identify(request, awaitsStart))
        .whenComplete(
            (caller, failure) -> {
              if (failure != null) {
                request.discardEntityBytes(system);
              }
            });
  }

  private CompletionStage<HttpResponse> serve(
      HttpRequest request, Route<?, ?> route, Caller caller, Map<String, String> variables) {
    if (Guard.hasWrongType(request)) {
      return refuse(request, 415, "INVALID", "All but GET need Content-Type: application/json.");
    }
    OptionalLong length = request.entity().getContentLengthOption();
    if (length.isEmpty()) {
      return refuse(request, 411, "INVALID", "A body needs a Content-Length.");
    }
    if (length.getAsLong() > Json.MAX_BODY_BYTES) {
      return refuse(
          request, 413, "TOO_LARGE", "A body may have " + (Json.MAX_BODY_BYTES >> 20) + " MiB.");
    }
    if (route.call().takesQuery() && length.getAsLong() > 0) {
      return refuse(request, 400, "INVALID", "A GET takes no body. Put its fields in the query.");
    }
    int charge = length.getAsLong() <= SMALL_BODY_BYTES ? 0 : (int) length.getAsLong();
    if (!bodyBytes.tryAcquire(charge)) {
      // A client that is still sending would miss the answer.
      return request
          .discardEntityBytes(system)
          .completionStage()
          .handleAsync(
              (read, cut) ->
                  error(
                      new Problem(
                          "UNAVAILABLE",
                          "Other requests fill suvanto.http.body-buffer-size. Try again.")),
              system.dispatcher());
    }
    return request
        .entity()
        .toStrict(bodyTimeout.toMillis(), Json.MAX_BODY_BYTES, system)
        // Pekko's stages would go on in the common pool, which the host may keep busy.
        .thenApplyAsync(body -> body, system.dispatcher())
        .exceptionally(
            failure -> {
              throw new RefusedException(
                  RefusedException.Reason.UNAVAILABLE,
                  "The body did not arrive whole within " + bodyTimeout.toSeconds() + " s.");
            })
        .thenCompose(
            body -> route.serve(caller, request, variables, body.getData().toArrayUnsafe()))
        .whenComplete((answer, failure) -> bodyBytes.release(charge))
        .thenApply(Router::success);
  }

  private static HttpResponse success(Object answer) {
    if (answer instanceof Content content) {
      return HttpResponse.create()
          .withStatus(content.status())
          .withEntity(ContentTypes.parse(content.type()), content.bytes())
          .addHeaders(
              content.headers().entrySet().stream()
                  .<HttpHeader>map(it -> RawHeader.create(it.getKey(), it.getValue()))
                  .toList());
    }
    if (answer instanceof Browsing.Events events) {
      return HttpResponse.create()
          .withEntity(
              HttpEntities.createChunked(
                  MediaTypes.TEXT_EVENT_STREAM.toContentType(),
                  events.text().map(ByteString::fromString)));
    }
    if (answer instanceof CursorCalls.Page page) {
      return HttpResponse.create()
          .withEntity(JSON_LINES, ByteString.fromArrayUnsafe(page.lines()))
          .addHeader(RawHeader.create(CursorCalls.END_HEADER, String.valueOf(page.end())));
    }
    return HttpResponse.create().withEntity(ContentTypes.APPLICATION_JSON, Json.text(answer));
  }

  private CompletionStage<HttpResponse> refuse(
      HttpRequest request, int status, String reason, String message) {
    request.discardEntityBytes(system);
    return completedStage(error(new Problem(reason, message)).withStatus(status));
  }

  private static HttpResponse error(Problem problem) {
    var response = success(new Problem.Answer(problem)).withStatus(problem.status());
    return problem.status() == 401 ? response.addHeader(Callers.CHALLENGE) : response;
  }
}
