package dev.suvanto.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.suvanto.server.http.HttpApi;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The console's files, from a server that has no engine. */
class ConsoleCallsTest {
  private static final Path SOURCES = Path.of("src/main/resources/dev/suvanto/server/console");
  private static final Pattern REFERENCE = Pattern.compile("(?:} from '|href=\"|src=\")([^'\"]+)");
  private static final HttpClient CLIENT = HttpClient.newHttpClient();

  private static HttpApi api;

  @BeforeAll
  static void start() {
    api =
        HttpApi.start(
            "127.0.0.1",
            0,
            () -> {
              throw new IllegalStateException("There is no engine");
            },
            ConfigFactory.load());
  }

  @AfterAll
  static void stop() {
    api.close();
  }

  private static HttpResponse<String> get(URI url) throws IOException, InterruptedException {
    return CLIENT.send(HttpRequest.newBuilder(url).build(), HttpResponse.BodyHandlers.ofString());
  }

  @Test
  void thePageNeedsEveryFileAndNothingFromElsewhere() throws Exception {
    var served = new HashSet<>(List.of("index.html"));
    var wanted = new ArrayDeque<>(List.of(api.url().resolve("/")));
    while (!wanted.isEmpty()) {
      URI url = wanted.remove();
      var file = get(url);
      assertThat(file.statusCode()).as("%s", url).isEqualTo(200);
      assertThat(file.headers().allValues("Content-Security-Policy"))
          .singleElement()
          .asString()
          .contains("default-src 'none'", "frame-ancestors 'none'", "trusted-types 'none'")
          .doesNotContain("unsafe", "*");
      for (var reference : REFERENCE.matcher(file.body()).results().toList()) {
        URI next = url.resolve(reference.group(1));
        assertThat(next.toString()).startsWith(api.url() + "/console/");
        if (served.add(next.getPath().substring("/console/".length()))) {
          wanted.add(next);
        }
      }
    }
    try (var files = Files.list(SOURCES)) {
      assertThat(files.map(file -> file.getFileName().toString())).hasSameElementsAs(served);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"missing.js", "ConsoleCalls.class", "%2Freference.conf", "..%2Fconsole%2Fdom.js"})
  void nothingElseOnTheClassPathIsServed(String name) throws Exception {
    assertThat(get(api.url().resolve("/console/" + name)).statusCode()).isEqualTo(404);
  }
}
