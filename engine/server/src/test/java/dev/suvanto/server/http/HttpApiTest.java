package dev.suvanto.server.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.suvanto.RefusedException;
import dev.suvanto.Suvanto;
import dev.suvanto.TopicSpec;
import dev.suvanto.codec.Codec;
import dev.suvanto.server.api.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Speaks to the API byte for byte, as a browser or a faulty program would. */
class HttpApiTest {
  private static final String JSON = "Content-Type: application/json";

  @TempDir static Path folder;
  private static Suvanto engine;
  private static HttpApi api;

  private record Answer(int status, String head, String body) {
    JsonNode json() throws IOException {
      return new ObjectMapper().readTree(body);
    }
  }

  @BeforeAll
  static void start() {
    engine = Suvanto.open(folder);
    Config config =
        ConfigFactory.parseString("suvanto.http { max-cursors = 2, body-buffer-size = 12 MiB }")
            .withFallback(ConfigFactory.load());
    api = HttpApi.start("localhost", 0, () -> engine, config);
  }

  @AfterAll
  static void stop() {
    api.close();
    engine.close();
  }

  /**
   * With no HTTP settings to read, a start that got past the refusal would fail before it could
   * bind.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "0.0.0.0",
        "[::]",
        "192.0.2.1",
        "127.0.0.1.example",
        "127.0.0.256",
        "localhost.example",
        ""
      })
  void listensOnlyOnLoopbackByDefault(String host) {
    var accessAlone = ConfigFactory.load().withOnlyPath("suvanto.access");
    assertThatThrownBy(() -> HttpApi.start(host, 0, () -> engine, accessAlone))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("not on loopback");
  }

  @ParameterizedTest
  @CsvSource({
    "other.example, X-Any: thing",
    "127.0.0.1.example:80, X-Any: thing",
    "other.example, Origin: http://other.example",
    "localhost, Origin: http://other.example",
    "localhost:1, Origin: http://localhost:2",
    "localhost, Origin: null",
    "localhost, Sec-Fetch-Site: cross-site",
    "localhost, Sec-Fetch-Site: same-site"
  })
  void anotherSiteNeitherReadsNorChanges(String host, String header) throws IOException {
    for (String line : List.of("GET /v1/topics", "PUT /v1/topics/foreign", "OPTIONS /v1/topics")) {
      Answer answer = send(line, "", "Host: " + host, header, JSON);

      assertThat(answer.status()).isEqualTo(403);
      assertThat(answer.head()).doesNotContainIgnoringCase("access-control");
    }
    assertThat(call("GET /v1/topics/foreign", "").status()).isEqualTo(404);
  }

  @Test
  void itsOwnOriginIsServed() throws IOException {
    Answer answer =
        send(
            "GET /v1/groups",
            "",
            "Host: [::1]:9",
            "Origin: http://[::1]:9",
            "Sec-Fetch-Site: same-origin");

    assertThat(answer.json().get("groups").isArray()).isTrue();
    assertThat(answer.head()).contains("nosniff", "no-store");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Content-Type: text/plain",
        "Content-Type: application/x-www-form-urlencoded",
        "X-No: type"
      })
  void whatAFormCanSendIsRefused(String header) throws IOException {
    for (String body : List.of("", "{}")) {
      assertThat(send("POST /v1/topics/t/producers", body, "Host: localhost", header).status())
          .isEqualTo(415);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
    PUT /v1/topics/bad      | {"partitions":"many"}     | 400 | 'partitions' does not fit
    PUT /v1/topics/bad      | {"partitions":1.5}        | 400 | 'partitions' does not fit
    PUT /v1/topics/bad      | {"partition":2}           | 400 | no field 'partition'
    PUT /v1/topics/bad      | {"settings":{"a":null}}   | 400 | settings
    PUT /v1/topics/bad      | {                         | 400 | JSON object
    PUT /v1/topics/bad      | null                      | 400 | JSON object
    PUT /v1/topics/bad      | {} {}                     | 400 | JSON object
    POST /v1/groups/g/reset | {}                        | 400 | 'to' is missing
    POST /v1/groups/g/reset | {"to":"soon"}             | 400 | 'to' does not fit
    POST /v1/topics/bad/cursors   | {"max":0}           | 400 | at least 1
    POST /v1/topics/bad/cursors   | {}                  | 404 | does not exist
    POST /v1/tables/bad/cursors   | {}                  | 404 | does not exist
    POST /v1/topics/bad/producers | {}                  | 404 | does not exist
    POST /v1/cursors/none/next    | {}                  | 410 | cursor
    POST /v1/nodes/x/drain  | {}                        | 400 | node's id
    POST /v1/topics         | {}                        | 405 | GET
    GET /v2/topics          | ``                        | 404 | /v1
    GET /v1/topics?a=b      | ``                        | 400 | query
    """)
  void aBadRequestIsExplainedWithNoTrace(String line, String body, int status, String words)
      throws IOException {
    Answer answer = call(line, body);

    assertThat(answer.status()).as(answer.body()).isEqualTo(status);
    assertThat(answer.json().at("/error/message").asText())
        .contains(words)
        .doesNotContain("Exception", "java", "dev.suvanto");
    assertThat(call("GET /v1/topics/bad", "").status()).isEqualTo(404);
  }

  @Test
  void bodiesHaveLimits() throws IOException {
    String put = "PUT /v1/topics/big HTTP/1.1\r\nHost: localhost\r\n" + JSON + "\r\n";

    assertThat(exchange(put + "Content-Length: 99999999999\r\n\r\n").status()).isEqualTo(413);
    assertThat(exchange(put + "Transfer-Encoding: chunked\r\n\r\n0\r\n\r\n").status())
        .isEqualTo(411);
    assertThat(call("PUT /v1/topics/big", "{\"a\":" + "[".repeat(100_000)).body())
        .contains("nest 64 deep");
    assertThat(
            call("POST /v1/producers/p/records", "{\"records\":[" + "{},".repeat(200_000) + "{}]}")
                .status())
        .isEqualTo(413);
  }

  @Test
  void largeBodiesShareABudgetThatSmallOnesDoNotNeed() throws IOException {
    String large = " ".repeat(100_000) + "{}";
    var hogs = new ArrayList<Socket>();
    await()
        .pollInSameThread()
        .until(
            () -> {
              Socket hog = connect();
              hogs.add(hog);
              hog.getOutputStream()
                  .write(
                      "PUT /v1/topics/hog HTTP/1.1\r\nHost: localhost\r\n%s\r\nContent-Length: %d\r\n\r\n{"
                          .formatted(JSON, Json.MAX_BODY_BYTES)
                          .getBytes(UTF_8));
              return call("POST /v1/cursors/none/renew", large).status() == 503;
            });
    assertThat(call("POST /v1/cursors/none/renew", "{}").status()).isEqualTo(410);

    for (Socket hog : hogs) {
      hog.close();
    }
    await().until(() -> call("POST /v1/cursors/none/renew", large).status() == 410);
  }

  @Test
  void aBatchOutOfTurnIsRefusedAndARepeatedOneIsStoredOnce() throws IOException {
    call("PUT /v1/topics/once", "");
    String send = "POST /v1/producers/" + open("/v1/topics/once/producers", "") + "/records";
    String batch = "{\"sequence\":%d,\"records\":[{\"value\":\"YQ==\"}]}";

    assertThat(Stream.of(1, 0, 0, 1, 0).map(n -> call(send, batch.formatted(n)).status()))
        .containsExactly(409, 200, 200, 200, 409);
    assertThat(call("GET /v1/topics/once", "").json().at("/partitions/0/log/endOffset").asInt())
        .isEqualTo(2);
  }

  @Test
  void cursorsAreFewAndEachGivesOnePageUntilItIsDone() throws IOException {
    var topic = engine.topic(TopicSpec.of("pages", Codec.int32(), Codec.utf8()));
    IntStream.range(0, 20_000).forEach(key -> topic.send(key, "v".repeat(100)));
    topic.flush().toCompletableFuture().join();
    var ids = List.of(open("/v1/topics/pages/cursors", ""), open("/v1/tables/pages/cursors", ""));
    assertThat(call("POST /v1/topics/pages/cursors", "").body())
        .contains("suvanto.http.max-cursors");

    for (String id : ids) {
      String next = "POST /v1/cursors/" + id + "/next";
      String first = await().until(() -> call(next, "").body(), page -> !page.isEmpty());
      assertThat(first).hasSizeLessThan(1 << 20).isEqualTo(call(next, "").body());
      assertThat(call(next, "{\"pagesDone\":2}").status()).isEqualTo(409);
      assertThat(call(next, "{\"pagesDone\":1}").body()).isNotEqualTo(first);
      assertThat(call("POST /v1/cursors/" + id + "/close", "{\"pagesDone\":1}").status())
          .isEqualTo(200);
    }
  }

  private static String open(String path, String body) throws IOException {
    return call("POST " + path, body).json().get("id").asText();
  }

  private static Answer call(String line, String body) {
    return send(line, body, "Host: localhost", JSON);
  }

  private static Answer send(String line, String body, String... headers) {
    return exchange(
        "%s HTTP/1.1\r\n%s\r\nContent-Length: %d\r\n\r\n%s"
            .formatted(line, String.join("\r\n", headers), body.length(), body));
  }

  private static Answer exchange(String request) {
    try (Socket socket = connect()) {
      socket.getOutputStream().write(request.getBytes(ISO_8859_1));
      InputStream in = socket.getInputStream();
      var head = new StringBuilder();
      while (head.indexOf("\r\n\r\n") < 0) {
        int next = in.read();
        assertThat(next).as("the answer's next byte").isNotNegative();
        head.append((char) next);
      }
      int length =
          Integer.parseInt(head.toString().replaceAll("(?s).*Content-Length: (\\d+).*", "$1"));
      return new Answer(
          Integer.parseInt(head.substring(9, 12)),
          head.toString(),
          new String(in.readNBytes(length), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Socket connect() throws IOException {
    var socket = new Socket(api.url().getHost(), api.url().getPort());
    socket.setSoTimeout(20_000);
    return socket;
  }
}
