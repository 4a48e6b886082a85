package dev.suvanto.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.Suvanto;
import dev.suvanto.server.embedded.HttpListener;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.concurrent.CompletionStage;

/** An engine that serves HTTP, and a client that holds each exchange to the OpenAPI document. */
final class Served implements AutoCloseable {
  final Suvanto engine;
  final HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  final Contract contract;

  Served(Path folder, String settings) {
    var config = ConfigFactory.parseString("http.listen = \"127.0.0.1:0\"\n" + settings);
    engine = Suvanto.open(folder, config.atPath("suvanto"));
    contract = new Contract(unchecked("GET", "/v1/openapi.json", "").body());
  }

  HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(HttpListener.of(engine).orElseThrow().url().resolve(path));
  }

  HttpResponse<String> send(String method, String path, String body) {
    var answer = unchecked(method, path, body);
    contract.check(method, path, body, answer);
    return answer;
  }

  JsonNode get(String path) {
    return succeeded(send("GET", path, ""));
  }

  JsonNode post(String path, String body) {
    return succeeded(send("POST", path, body));
  }

  /** The status and the message of a {@code GET}, in one line. */
  String refusal(String path) {
    var answer = send("GET", path, "");
    return answer.statusCode() + " " + Contract.parse(answer.body()).at("/error/message").asText();
  }

  EventReader tail(String path) throws Exception {
    return new EventReader(client, request(path));
  }

  private HttpResponse<String> unchecked(String method, String path, String body) {
    var request =
        request(path)
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    return join(client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()));
  }

  private static JsonNode succeeded(HttpResponse<String> answer) {
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    return Contract.parse(answer.body());
  }

  static <T> T join(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }

  @Override
  public void close() {
    engine.close();
  }
}
